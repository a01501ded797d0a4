// A move is a takeover that the holder allows: it makes the target its standby, stops the room, and
// lets the standby win the record. To take that back, it has to change the record first.

#include "base/plain_text.hpp"
#include "server/cluster/holder.hpp"
#include "server/move/messages.hpp"

namespace tickline {

void Holder::move(const std::string& name, const MemberId& target, Report report, Time now) {
    admit_rooms(now);
    const HeldPtr room = find(name);
    if (!room || room->phase != Held::Phase::running || room->move) {
        return report("The room has closed, or is being moved already.", {});
    }
    if (now >= membership_.leased_until()) {
        return report("This member cannot reach etcd. The room stays here.", {});
    }
    room->move = Move{target, std::move(report), now + move_step_time};
    tend(room, now);
}

void Holder::go_on_moving(const HeldPtr& room, Time now) {
    if (!room->move || room->phase == Held::Phase::gone) return;
    const Move& move = *room->move;
    if (move.step == Move::Step::appointing) {
        const bool ready =
            !room->rewriting && room->record.standby == move.target && room->confirmed_as_of;
        if (room->phase != Held::Phase::running) return end_move(*room, "The room has closed.");
        if (ready) return freeze(room);
        if (now < move.deadline) return;
        end_move(*room, "The other member has not taken a copy: see its log. The room stays here.");
    } else if (move.step == Move::Step::offered && now >= move.deadline) {
        recall(room, "The other member has not answered in time.");
    } else if (move.step == Move::Step::recalling && !room->rewriting) {
        context_.environment.in_room(
            room->record.name,
            [name = room->record.name](RoomService& service, Time at) { service.thaw(name, at); },
            ignore_outcome);
        end_move(*room, move.trouble + " The room stays here.");
    }
}

void Holder::freeze(const HeldPtr& room) {
    if (room->move) room->move->step = Move::Step::freezing;
    const auto image = std::make_shared<std::optional<RoomImage>>();
    context_.environment.in_room(
        room->record.name,
        [image, name = room->record.name](RoomService& service, Time now) {
            *image = service.freeze(name, now);
        },
        [this, room, image](const std::string& /*error*/, Time now) {
            if (!room->move || room->phase == Held::Phase::gone) return;
            const std::optional<RoomImage>& frozen = *image;
            if (!frozen) return end_move(*room, "The room has closed.");
            Outbox outbox;
            replicate(*room, outbox, now);
            send(outbox, now);
            room->move->step = Move::Step::offered;
            room->move->deadline = now + move_step_time;
            // The image spares the target the steps since the last checkpoint.
            peers_.send(room->move->target, {PeerMessage::Kind::yield, room->record.serial,
                                             pack(room->record.id, pack_room(*frozen))});
        });
}

void Holder::on_move_reply(const Peer& from, const PeerMessage& message, Time /*now*/) {
    std::uint64_t id = 0;
    std::string reason;
    message.unpack(id, reason);
    const auto found = rooms_.find(id);
    if (found == rooms_.end()) return;
    const HeldPtr room = found->second;
    if (!room->move || room->move->step != Move::Step::offered ||
        room->record.serial != message.subject || room->phase == Held::Phase::gone) {
        return;
    }
    if (message.kind == PeerMessage::Kind::taken) return give_up(room, from.id);
    recall(room, "The other member refuses: " + printable(reason));
}

void Holder::recall(const HeldPtr& room, const std::string& why) {
    if (!room->move) return;
    room->move->step = Move::Step::recalling;
    room->move->trouble = why;
    appoint(room, room->record.standby, room->record);
}

void Holder::end_move(Held& room, const std::string& error, const Redirect& there) {
    if (const std::optional<Move> move = std::exchange(room.move, std::nullopt)) {
        move->report(error, there);
    }
}

}  // namespace tickline
