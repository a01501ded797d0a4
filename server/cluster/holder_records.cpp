// What a holder writes in etcd about its rooms, and what it does when that has been overtaken.

#include <fmt/format.h>

#include "recording/error.hpp"
#include "server/cluster/holder.hpp"

namespace tickline {

void Holder::tend(const HeldPtr& room, Time now) {
    // For a disk that does not store the last events. They are in the room's ledger too.
    constexpr std::chrono::seconds closing_patience{30};
    if (room->move) go_on_moving(room, now);
    const bool frozen = room->move && room->move->step != Move::Step::appointing;
    if (room->rewriting || frozen || room->phase == Held::Phase::gone) return;

    const bool unused = room->phase == Held::Phase::granted &&
                        (now >= room->since + grant_time || context_.stopping);
    const bool all_told = room->phase == Held::Phase::closed &&
                          (!room->relay || room->relay->finished()) &&
                          (room->copy.events.empty() || now >= room->since + closing_patience);
    if (unused || all_told) return strike_off(room);
    // A change that etcd may or may not have made is worse than a standby that is missed.
    if (now >= membership_.leased_until()) return;
    if (const std::optional<MemberId> standby = better_standby(*room, now)) {
        appoint(room, *standby, room->record);
    } else if (room->registration != membership_.registration()) {
        appoint(room, room->record.standby, room->record);
    }
}

// Nothing if the present one is to stay, and an empty id for none.
std::optional<MemberId> Holder::better_standby(Held& room, Time now) {
    using State = MemberLoad::State;
    constexpr std::chrono::seconds shunning_time{5};
    const MemberId& present = room.record.standby;
    const Peer* peer = peers_.find(present);
    const bool silent = now >= room.standby_due;
    if (room.move && present != room.move->target) return room.move->target;
    if (room.move) return std::nullopt;

    const bool unfit = present.empty() || silent || peer == nullptr ||
                       peer->load.state == State::stopping || peer->load.disk_failing;
    // One that drains, or has no lease to take over with, stays only for want of a better.
    if (!unfit && peer->load.state != State::draining && peer->listed) return std::nullopt;
    if (silent && peers_.reachable(present, now)) {
        room.shunned = present;
        room.shunned_until = now + shunning_time;
    }
    const Peer* next =
        peers_.pick_standby(now < room.shunned_until ? room.shunned : MemberId{}, now);
    if (next == nullptr)
        return unfit && !present.empty() ? std::optional{MemberId{}} : std::nullopt;
    return unfit || next->load.state == State::serving ? std::optional{next->id} : std::nullopt;
}

// Until etcd has answered, the old standby may still take the room, so it is still the one to tell.
void Holder::appoint(const HeldPtr& room, const MemberId& standby,
                     const std::optional<RoomRecord>& from) {
    RoomRecord record = room->record;
    record.standby = standby;
    record = record.renewed(context_.entropy);
    room->rewriting = true;
    membership_.rewrite(
        {record.name, from, record},
        [this, room, record](const std::optional<RoomRecord>& there, Time now) {
            room->rewriting = false;
            if (room->phase == Held::Phase::gone) return;
            if (there == record) return on_appointed(room, record, now);
            const bool etcd_has_forgotten = !there && room->cluster != membership_.cluster();
            const bool is_still_own =
                there && there->id == record.id && there->holder == context_.id;
            if (etcd_has_forgotten || is_still_own) return appoint(room, record.standby, there);
            give_up(room, there && there->id == record.id ? there->holder : MemberId{});
        });
}

void Holder::on_appointed(const HeldPtr& room, const RoomRecord& record, Time now) {
    const RoomRecord old = std::exchange(room->record, record);
    if (old.standby != record.standby) {
        peers_.send(old.standby, {PeerMessage::Kind::release, old.serial, pack(old.id)});
    }
    room->registration = membership_.registration();
    room->cluster = membership_.cluster();
    room->started_on = 0;
    room->confirmed_as_of.reset();
    room->standby_due = never;
    extend_tenure(*room);
    tell_of_standby(*room);
    Outbox outbox;
    replicate(*room, outbox, now);
    send(outbox, now);
    if (room->move && room->move->step == Move::Step::recalling) go_on_moving(room, now);
}

void Holder::tell_of_standby(const Held& room) {
    if (room.phase != Held::Phase::running) return;
    const Peer* peer = peers_.find(room.record.standby);
    context_.environment.in_room(
        room.record.name,
        [name = room.record.name,
         standby = peer != nullptr ? std::optional{peer->record.redirect} : std::nullopt](
            RoomService& service, Time /*now*/) { service.set_standby(name, standby); },
        ignore_outcome);
}

// Frees the name of a room that has closed, or was never made.
void Holder::strike_off(const HeldPtr& room) {
    room->rewriting = true;
    room->phase = Held::Phase::gone;
    room->tenure->until = Time::min();
    membership_.rewrite({room->record.name, room->record, std::nullopt},
                        [this, room](const std::optional<RoomRecord>& /*there*/, Time /*now*/) {
                            room->rewriting = false;
                            const RoomRecord& old = room->record;
                            peers_.send(old.standby,
                                        {PeerMessage::Kind::release, old.serial, pack(old.id)});
                            give_up(room, {});
                        });
}

// The room ends here without a word to the feed: what became of it is its next holder's to tell.
void Holder::give_up(const HeldPtr& room, const MemberId& successor) {
    const Peer* peer = peers_.find(successor);
    const auto there = peer != nullptr ? std::optional{peer->record.redirect} : std::nullopt;
    const bool moved = room->move && room->move->target == successor;
    if (moved) {
        context_.stats.rooms_moved_out.add();
    } else if (room->phase != Held::Phase::gone) {
        context_.stats.stale_rooms.add();
        context_.environment.warn(
            fmt::format("cluster: room {} stops here, because another member has taken it over",
                        quoted_text(room->record.name)));
    }
    const bool never_written =
        room->phase == Held::Phase::arriving || (room->relay && !room->relay->has_written());
    room->phase = Held::Phase::gone;
    room->tenure->until = Time::min();
    if (room->relay) {
        abandoned_.emplace_back(*std::exchange(room->relay, std::nullopt)).abandon(RoomEnd::moved);
    }
    if (never_written) {
        context_.environment.in_journal(
            [record = room->record](JournalWriter& writer, JournalWriter::Done done) {
                writer.discard(record.name, record.id, std::move(done));
            },
            ignore_outcome);
    }
    context_.environment.in_room(
        room->record.name,
        [record = room->record, there](RoomService& service, Time now) {
            service.evict(record.name, record.id, there, now);
        },
        [this, room, moved, there](const std::string& /*error*/, Time now) {
            admit_rooms(now);  // Lest a late one be taken for that of the room's next stay here.
            named_.erase(name_key(room->record.name));
            rooms_.erase(room->record.id);
            if (!room->move) return;
            end_move(*room, moved ? "" : "The room is no longer here.", there.value_or(Redirect{}));
        });
}

}  // namespace tickline
