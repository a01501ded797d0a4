#include "server/cluster/standby.hpp"

#include "base/plain_text.hpp"

namespace tickline {
namespace {

// Clients turn to the standby after a second of silence, and should not be sent back then.
constexpr std::chrono::milliseconds holder_in_doubt{400};

}  // namespace

void Standby::on_updates(StreamId caller, const PeerMessage& message, Time now) {
    std::vector<std::uint8_t> confirmations;
    for (Unpacker get{message.body}; !get.empty();) {
        RoomUpdate update;
        get(update);
        if (!get.ok()) throw MoveStream::Fault{"has sent a malformed update"};
        const KeptPtr kept = accept(caller, update, now);
        if (!kept) continue;
        kept->stamp = message.subject;
        if (kept->verified) {
            Packer{confirmations}(RoomUpdate{update.room_id, update.serial, update.number});
        } else if (kept->next_check <= now) {
            check_record(kept);
        }
    }
    if (confirmations.empty()) return;
    peers_.reply(caller, {PeerMessage::Kind::confirmed, message.subject, std::move(confirmations)});
}

Standby::KeptPtr Standby::accept(StreamId caller, const RoomUpdate& update, Time now) {
    const auto found = by_id_.find(update.room_id);
    KeptPtr kept = found != by_id_.end() ? found->second : nullptr;
    if (!update.start.empty()) kept = start(caller, update);
    if (!kept || kept->taking || kept->stream != caller || kept->record.serial != update.serial) {
        return nullptr;
    }
    try {
        if (!update.batch.empty()) kept->copy.apply(unpack_batch(update.batch, context_.games));
        if (kept->copy.empty()) throw std::runtime_error("Its copy has no beginning.");
    } catch (const std::exception& error) {
        if (now >= next_complaint_) {
            next_complaint_ = now + std::chrono::minutes{1};
            context_.environment.warn("cluster: this member cannot stand by for room " +
                                      quoted_text(kept->record.name) + ": " +
                                      printable(error.what()));
        }
        drop(kept);
        return nullptr;
    }
    kept->number = update.number;
    kept->falls = update.falls;
    kept->heard = now;
    return kept;
}

Standby::KeptPtr Standby::start(StreamId caller, const RoomUpdate& update) {
    const RoomRecord record = RoomRecord::parse(update.start);
    if (!context_.ready || context_.stopping || record.standby != context_.id ||
        record.id != update.room_id || size() >= max_copies) {
        return nullptr;
    }
    bool verified = false;
    if (const auto found = copies_.find(name_key(record.name)); found != copies_.end()) {
        const KeptPtr old = found->second;
        const bool is_older =
            old->record.id == record.id &&
            std::pair{record.term, caller} < std::pair{old->record.term, old->stream};
        if (old->taking || is_older) return nullptr;
        verified = old->verified && old->record == record;
        drop(old);
    }
    const auto kept = std::make_shared<Kept>();
    kept->record = record;
    kept->stream = caller;
    kept->verified = verified;
    return copies_[name_key(record.name)] = by_id_[record.id] = kept;
}

void Standby::check_record(const KeptPtr& kept) {
    kept->next_check = never;
    membership_.read(kept->record.name, [this, kept](bool answered,
                                                     const std::optional<RoomRecord>& there,
                                                     Time now) {
        kept->next_check = now + (kept->verified ? Duration{word_kept} : Membership::retry_time);
        const auto found = by_id_.find(kept->record.id);
        if (!answered || kept->taking || found == by_id_.end() || found->second != kept) return;
        if (there != kept->record) return drop(kept);
        // The room's last holder may be named its standby before it has let go of it.
        if (holder_.has(kept->record.name) || std::exchange(kept->verified, true)) return;
        peers_.reply(kept->stream,
                     {PeerMessage::Kind::confirmed, kept->stamp,
                      pack(RoomUpdate{kept->record.id, kept->record.serial, kept->number})});
    });
}

void Standby::on_release(const PeerMessage& message) {
    std::uint64_t id = 0;
    message.unpack(id);
    const auto found = by_id_.find(id);
    if (found == by_id_.end()) return;
    const KeptPtr kept = found->second;
    if (kept->record.serial == message.subject && !kept->taking) drop(kept);
}

void Standby::drop(const KeptPtr& kept) {
    copies_.erase(name_key(kept->record.name));
    by_id_.erase(kept->record.id);
}

Time Standby::advance(Time now) {
    context_.stats.standing_by.set(size());
    if (copies_.empty()) return never;
    if (now < next_round_) return next_round_;
    next_round_ = now + replication_interval;

    KeptPtr forsaken;
    for (const auto& [id, kept] : by_id_) {
        if (kept->taking) continue;
        std::erase_if(kept->copy.events, [&](const RoomEvent& event) {
            return context_.feed.sequence_of(feed_id(event)).has_value();
        });
        if (now < kept->heard + word_kept) continue;
        const bool may_take =
            !kept->hopeless && !context_.stopping && !holder_.has(kept->record.name);
        if (may_take) membership_.refresh_soon();
        if (may_take && !peers_.listed(kept->record.holder) && now < membership_.leased_until()) {
            forsaken = kept;
        } else if (now >= kept->next_check) {
            check_record(kept);
        }
    }
    if (!forsaken) return next_round_;
    // One at a time, so that stepping a dead member's rooms does not cost this one its lease.
    take_over({forsaken}, now);
    return next_round_ = now;
}

bool Standby::could_take_over(const RoomRecord& record) const {
    const auto found = by_id_.find(record.id);
    if (found == by_id_.end()) return false;
    const Kept& kept = *found->second;
    return kept.record == record && kept.verified && !kept.hopeless && kept.falls + 1 < max_falls;
}

std::optional<Whereabouts> Standby::whereabouts(std::string_view name, Time now) {
    const auto found = copies_.find(name_key(name));
    if (found == copies_.end()) return std::nullopt;
    const Kept& kept = *found->second;
    if (kept.hopeless || !kept.verified || kept.copy.closed()) {
        if (!kept.taking) return std::nullopt;
    }
    const Peer* holder = peers_.find(kept.record.holder);
    if (kept.taking || now >= kept.heard + holder_in_doubt || holder == nullptr) {
        return Whereabouts{Whereabouts::Kind::unknown};
    }
    return Whereabouts{Whereabouts::Kind::elsewhere, {}, holder->id, holder->record.redirect};
}

}  // namespace tickline
