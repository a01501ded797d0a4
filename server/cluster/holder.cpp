// The way of a batch: from the room to the standby, and then to the journal.

#include "server/cluster/holder.hpp"

#include <fmt/format.h>

#include "base/plain_text.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {

RoomRecord Holder::as_own(RoomRecord record, Time now) {
    const Peer* standby = peers_.pick_standby({}, now);
    record.holder = context_.id;
    record.standby = standby != nullptr ? standby->id : MemberId{};
    return record.renewed(context_.entropy);
}

void Holder::claim(const std::string& name, const std::optional<RoomRecord>& orphan, Time now) {
    if (has(name) || !claims_.insert(name_key(name)).second) return;
    const RoomRecord record = as_own(
        {.name = name, .id = draw<std::uint64_t>(context_.entropy), .term = 1, .holder = {}}, now);
    const bool is_anothers = orphan && orphan->holder != context_.id;
    membership_.rewrite({name, orphan, record, is_anothers ? orphan->holder : MemberId{}},
                        [this, record](const std::optional<RoomRecord>& there, Time at) {
                            claims_.erase(name_key(record.name));
                            if (there == record) hold(record, Held::Phase::granted, at);
                        });
}

void Holder::adopt(Won won, Time now) {
    const RoomRecord& record = won.record;
    const std::optional<RoomImage>& image = won.image;
    const HeldPtr room = hold(record, image ? Held::Phase::arriving : Held::Phase::closed, now);
    room->registration = won.registration;
    room->copy = std::move(won.copy);
    room->falls = won.falls;
    extend_tenure(*room);
    if (!image) {
        return context_.environment.in_journal(
            [events = room->copy.events](JournalWriter& writer, JournalWriter::Done done) {
                writer.tell(events, {}, std::move(done));
            },
            ignore_outcome);
    }
    context_.environment.in_room(
        record.name,
        [image = *image, tenure = room->tenure](RoomService& service, Time at) {
            service.adopt(image, at, tenure);
        },
        [this, room](const std::string& error, Time /*now*/) {
            if (error.empty()) return;
            context_.environment.warn(fmt::format("cluster: room {} cannot go on here: {}",
                                                  quoted_text(room->record.name),
                                                  printable(error)));
            // The record stays, and so does the room in the data folder, for the next start.
            room->phase = Held::Phase::gone;
            named_.erase(name_key(room->record.name));
            rooms_.erase(room->record.id);
        });
}

Holder::HeldPtr Holder::hold(const RoomRecord& record, Held::Phase phase, Time now) {
    const auto room = std::make_shared<Held>();
    room->record = record;
    room->phase = phase;
    room->since = now;
    room->tenure = std::make_shared<Tenure>(record.id, record.term);
    room->registration = membership_.registration();
    room->cluster = membership_.cluster();
    extend_tenure(*room);
    return rooms_[record.id] = named_[name_key(record.name)] = room;
}

Holder::HeldPtr Holder::find(std::string_view name) const {
    const auto found = named_.find(name_key(name));
    return found != named_.end() ? found->second : nullptr;
}

std::optional<Whereabouts> Holder::whereabouts(std::string_view name, Time now) const {
    using Kind = Whereabouts::Kind;
    const HeldPtr room = find(name);
    if (!room && !claims_.contains(name_key(name))) return std::nullopt;
    if (room && room->phase == Held::Phase::running) return Whereabouts{Kind::here};
    if (room && room->phase == Held::Phase::granted && room->tenure->is_unused(now)) {
        return Whereabouts{Kind::granted, room->tenure};
    }
    return Whereabouts{Kind::unknown};
}

std::size_t Holder::coming_rooms() const {
    return claims_.size() +
           static_cast<std::size_t>(std::ranges::count_if(rooms_, [](const auto& entry) {
               return entry.second->phase < Held::Phase::running;
           }));
}

Time Holder::advance(Time now) {
    const bool is_round = now >= next_round_;
    if (!context_.batches.take_urgency() && !is_round) return rooms_.empty() ? never : next_round_;
    if (is_round) next_round_ = now + replication_interval;
    admit_rooms(now);

    Outbox outbox;
    std::vector<HeldPtr> due;
    for (const auto& [id, room] : rooms_) {
        const bool urgent = room->relay && room->relay->urgent();
        if (room->phase != Held::Phase::gone && (is_round || urgent)) due.push_back(room);
    }
    for (const HeldPtr& room : due) replicate(*room, outbox, now);
    send(outbox, now);
    for (const HeldPtr& room : due) {
        forget_shared_events(*room);
        extend_tenure(*room);
        tend(room, now);
    }
    for (Relay& relay : abandoned_) relay.collect();
    abandoned_.remove_if([](const Relay& relay) { return relay.finished(); });
    if (is_round) publish_stats(now);
    return next_round_;
}

void Holder::admit_rooms(Time now) {
    context_.batches.take_arrivals([&](std::shared_ptr<RoomBuffer>& buffer) {
        const auto found = rooms_.find(buffer->room_id);
        Relay relay{std::move(buffer), context_.batches, context_.writer};
        if (found == rooms_.end() || found->second->phase >= Held::Phase::running) {
            return abandoned_.emplace_back(std::move(relay)).abandon(RoomEnd::moved);
        }
        Held& room = *found->second;
        room.relay.emplace(std::move(relay));
        room.phase = Held::Phase::running;
        room.since = now;
        tell_of_standby(room);
    });
}

void Holder::replicate(Held& room, Outbox& outbox, Time now) {
    // A room that has run for this long was not what killed its holders.
    constexpr std::chrono::seconds proving_time{30};
    const Batch* batch = room.relay ? room.relay->collect() : nullptr;
    if (batch != nullptr) room.copy.apply(*batch);
    if (batch != nullptr && batch->last) {
        room.phase = room.copy.closed() ? Held::Phase::closed : Held::Phase::suspended;
        room.since = now;
    }
    if (now >= room.since + proving_time) room.falls = 0;

    const Peer* standby = peers_.find(room.record.standby);
    if (!room.record.standby.empty() && !room.copy.empty() && room.standby_due == never) {
        room.standby_due = now + standby_patience;
    }
    if (standby != nullptr && standby->greeted && !room.copy.empty()) {
        RoomUpdate update{room.record.id,
                          room.record.serial,
                          room.relay ? room.relay->newest() : 0,
                          {},
                          room.falls};
        if (std::exchange(room.started_on, standby->stream) != standby->stream) {
            update.start = room.record.text;
            update.batch = pack_batch(room.copy.as_batch());
        } else if (batch != nullptr) {
            update.batch = pack_batch(*batch);
        }
        constexpr std::size_t max_message_bytes = 1 << 20;
        if (outbox[standby->id].size() > max_message_bytes) send(outbox, now);
        Packer{outbox[standby->id]}(update);
    }
    release(room);
}

void Holder::send(Outbox& outbox, Time now) {
    const auto stamp = static_cast<std::uint64_t>(now.time_since_epoch().count());
    for (auto& [standby, updates] : std::exchange(outbox, {})) {
        context_.stats.replicated_bytes.add(updates.size());
        peers_.send(standby, {PeerMessage::Kind::updates, stamp, std::move(updates)});
    }
}

void Holder::on_confirmed(const PeerMessage& message, Time now) {
    const Time sent{Duration{static_cast<Duration::rep>(message.subject)}};
    for (Unpacker get{message.body}; !get.empty();) {
        RoomUpdate update;
        get(update);
        if (!get.ok()) throw MoveStream::Fault{"has sent a malformed confirmation"};
        const auto found = rooms_.find(update.room_id);
        if (found == rooms_.end() || found->second->record.serial != update.serial) continue;
        const HeldPtr room = found->second;
        if (room->phase == Held::Phase::gone) continue;
        room->confirmed = update.number;
        room->confirmed_as_of = sent;
        room->standby_due = now + standby_patience;
        release(*room);
        extend_tenure(*room);
        if (room->move) go_on_moving(room, now);
    }
}

void Holder::release(Held& room) {
    if (!room.relay) return;
    room.relay->release(room.record.standby.empty() ? room.relay->newest() : room.confirmed);
}

// Only the standby in its record can take a room, and only once both of these have run out.
void Holder::extend_tenure(Held& room) const {
    const bool leased = room.registration == membership_.registration();
    const Time by_lease = leased ? membership_.leased_until() : Time::min();
    const Time by_word =
        room.confirmed_as_of ? *room.confirmed_as_of + word_relied_on : Time::min();
    room.tenure->until = room.record.standby.empty() ? never : std::max(by_lease, by_word);
}

// An event outlives this member once it is in the standby's feed.
void Holder::forget_shared_events(Held& room) {
    const Peer* standby = peers_.find(room.record.standby);
    std::erase_if(room.copy.events, [&](const RoomEvent& event) {
        const std::optional<std::uint64_t> sequence = context_.feed.sequence_of(feed_id(event));
        return sequence && (room.record.standby.empty() ||
                            (standby != nullptr && standby->has_feed_to >= *sequence));
    });
}

void Holder::publish_stats(Time now) {
    std::uint64_t unguarded = 0;
    Duration lag{};
    for (const auto& [id, room] : rooms_) {
        if (room->phase != Held::Phase::running) continue;
        if (!room->confirmed_as_of || now >= room->standby_due) ++unguarded;
        if (room->confirmed_as_of) lag = std::max(lag, now - *room->confirmed_as_of);
    }
    context_.stats.rooms_without_standby.set(unguarded);
    context_.stats.replication_lag_us.set(
        static_cast<std::uint64_t>(lag / std::chrono::microseconds{1}));
}

bool Holder::at_rest() const {
    return std::ranges::all_of(rooms_, [](const auto& entry) {
        const Held& room = *entry.second;
        if (room.phase == Held::Phase::gone) return !room.rewriting;
        if (room.phase == Held::Phase::arriving) return true;
        return room.phase == Held::Phase::suspended && room.relay && room.relay->finished() &&
               (room.record.standby.empty() || room.confirmed == room.relay->newest());
    });
}

// What still waits was never told, so the room may come back without it.
void Holder::let_go() {
    for (const auto& [id, room] : std::exchange(rooms_, {})) {
        if (room->relay) room->relay->abandon(RoomEnd::suspended);
        room->phase = Held::Phase::gone;
        if (room->move) end_move(*room, "The server is stopping.");
    }
    named_.clear();
}

}  // namespace tickline
