#include "server/cluster/reclaimer.hpp"

#include <fmt/format.h>

#include "base/plain_text.hpp"
#include "recording/error.hpp"
#include "server/journal/ledger.hpp"

namespace tickline {

Reclaimer::Reclaimer(ClusterContext& context, Membership& membership, Peers& peers, Holder& holder,
                     Folder folder)
    : context_(context),
      membership_(membership),
      peers_(peers),
      holder_(holder),
      folder_(std::move(folder)) {}

Time Reclaimer::advance(Time now) {
    const bool to_remember = folder_.cluster != membership_.cluster();
    const bool has_work = !context_.ready || to_remember || !disowned_.empty();
    if (!has_work || membership_.registration() == 0 || under_way_ > 0) return never;
    if (now < next_try_) return next_try_;
    if (!squared_) {
        ++under_way_;
        membership_.ask({.read = {rooms_prefix}}, [this](const RegistryReply& reply, Time at) {
            --under_way_;
            next_try_ = reply.error.empty() ? at : at + Membership::renew_interval;
            if (!reply.error.empty()) return;
            Records records;
            for (const auto& [key, text] : reply.found) records[key] = RoomRecord::parse(text);
            square(std::move(records), at);
        });
        return never;
    }

    next_try_ = now + Peers::beat_interval;
    hand_disowned_on(now);
    try {
        if (to_remember) context_.outside.remember_cluster(membership_.cluster());
    } catch (const std::exception& error) {
        context_.environment.warn("cluster: " + printable(error.what()));
        return next_try_ = now + std::chrono::seconds{5};
    }
    folder_.cluster = membership_.cluster();
    if (!std::exchange(context_.ready, true)) {
        folder_.recovered.rooms.clear();
        context_.stats.has_joined.set(1);
        context_.outside.inform("cluster: joined");
    }
    return next_try_;
}

void Reclaimer::square(Records records, Time now) {
    constexpr std::chrono::seconds standby_time{5};
    squared_ = true;
    Recovered& recovered = folder_.recovered;
    const auto take_record = [&](const RoomImage& image) -> std::optional<RoomRecord> {
        const auto found = records.find(room_key(image.spec.name));
        if (found == records.end()) return std::nullopt;
        RoomRecord record = found->second;
        if (record.id == image.spec.id) records.erase(found);
        return record;
    };

    for (const MovedRoom& room : std::exchange(recovered.moved, {})) {
        in_journal([name = room.spec.name](JournalWriter& writer, JournalWriter::Done done) {
            writer.forget(name, std::move(done));
        });
    }
    for (const StagedRoom& room : std::exchange(recovered.staged, {})) {
        const std::uint64_t id = room.image.spec.id;
        const auto found = records.find(room_key(room.image.spec.name));
        if (found == records.end() || std::to_string(found->second.serial) != room.note) {
            in_journal([id](JournalWriter& writer, JournalWriter::Done done) {
                writer.abort(id, std::move(done));
            });
            continue;
        }
        std::erase_if(recovered.rooms, [&](const RoomImage& old) { return old.spec.id == id; });
        in_journal([id](JournalWriter& writer,
                        JournalWriter::Done done) { writer.commit(id, std::move(done)); },
                   [this, image = room.image, record = take_record(room.image)](Time at) {
                       reclaim(image, record, at);
                   });
    }
    for (const RoomImage& image : recovered.rooms) reclaim(image, take_record(image), now);

    if (folder_.cluster != membership_.cluster()) {
        for (auto& [id, events] : std::exchange(recovered.last_events, {})) tell(std::move(events));
    }
    for (const auto& [key, record] : records) {
        if (record.holder != context_.id) continue;
        const RoomEvent close{RoomEvent::Kind::room_closed, record.name, record.id};
        // On its standby it would only crash that one too, and so go round for good.
        const bool crashes = std::ranges::count(recovered.crashing, record.id) != 0;
        const bool is_over =
            crashes || record.standby.empty() || context_.feed.sequence_of(feed_id(close));
        disowned_[name_key(record.name)] = {record, is_over ? now : now + standby_time};
    }
}

void Reclaimer::reclaim(const RoomImage& image, const std::optional<RoomRecord>& record, Time now) {
    const RoomSpec& spec = image.spec;
    // To an etcd that this folder has not met, a room without a record is news and not history.
    const bool is_new_here = folder_.cluster != membership_.cluster();
    const bool is_own = record && record->id == spec.id && record->holder == context_.id;
    if (!is_own && (record || !is_new_here)) {
        return discard(image, is_new_here && record && record->id != spec.id);
    }
    const RoomRecord next = holder_.as_own({.name = spec.name,
                                            .id = spec.id,
                                            .term = record ? record->term + 1 : folder_.first_term,
                                            .holder = {}},
                                           now);
    ++under_way_;
    membership_.rewrite({spec.name, record, next},
                        [this, image, next](const std::optional<RoomRecord>& there, Time at) {
                            --under_way_;
                            if (there != next) return reclaim(image, there, at);
                            RoomCopy copy;
                            copy.events = folder_.recovered.untold[next.id];
                            holder_.adopt({next, membership_.registration(), image, copy}, at);
                        });
}

void Reclaimer::discard(const RoomImage& image, bool tell_of_close) {
    const RoomSpec& spec = image.spec;
    context_.stats.stale_rooms.add();
    context_.outside.inform(fmt::format(
        "cluster: room {} {}", quoted_text(spec.name),
        tell_of_close ? "is closed: another room has its name" : "has gone on elsewhere"));
    std::vector<RoomEvent> events;
    if (tell_of_close) {
        Ledger ledger;
        ledger.spec = spec;
        ledger.mark.complete_to = image.tick;
        for (const Seat& seat : image.seats) {
            if (!seat.bot) ledger.seats[seat.join_id] = seat;
        }
        events = folder_.recovered.untold[spec.id];
        std::ranges::move(ledger.last_events("Another room of the cluster has its name."),
                          std::back_inserter(events));
    }
    tell(std::move(events), [this, spec](Time /*now*/) {
        in_journal([spec](JournalWriter& writer, JournalWriter::Done done) {
            writer.discard(spec.name, spec.id, std::move(done));
        });
    });
}

void Reclaimer::tell(std::vector<RoomEvent> events, std::function<void(Time)> then) {
    in_journal(
        [events = std::move(events)](JournalWriter& writer, JournalWriter::Done done) {
            writer.tell(events, {}, std::move(done));
        },
        std::move(then));
}

void Reclaimer::in_journal(MoveEnvironment::JournalStep step, std::function<void(Time)> then) {
    ++under_way_;
    context_.environment.in_journal(
        std::move(step), [this, then = std::move(then)](const std::string& error, Time now) {
            --under_way_;
            if (!error.empty()) context_.environment.warn("cluster: " + printable(error));
            if (then) then(now);
        });
}

// A folder may lack a room of which the standby has a good copy. A room that is only unreadable to
// this program keeps its record, for the next start.
void Reclaimer::hand_disowned_on(Time now) {
    std::erase_if(disowned_, [&](const auto& entry) {
        const auto& [record, deadline] = entry.second;
        if (now < deadline) {
            peers_.send(record.standby, {PeerMessage::Kind::yield, record.serial,
                                         pack(record.id, std::vector<std::uint8_t>{})});
            return false;
        }
        if (folder_.recovered.left_intact == 0) {
            membership_.rewrite(
                {record.name, record, std::nullopt},
                [this, id = record.id](const std::optional<RoomRecord>& there, Time /*now*/) {
                    if (!there) tell(std::move(folder_.recovered.last_events[id]));
                });
        }
        return true;
    });
}

}  // namespace tickline
