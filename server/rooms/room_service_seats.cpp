// Which seat a player gets, once it is let into a room.

#include <fmt/format.h>

#include "base/plain_text.hpp"
#include "server/rooms/room_service.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {

Player* RoomService::earlier_try(const JoinRequest& request, const HostedRoom& room) {
    if (request.retry_key.size() != sizeof(Ticket)) return nullptr;
    return room.holder_of(ticket_for_retries(request.retry_key, room.spec().id));
}

// It joins as anyone does, but for the lock.
void RoomService::take_seat(Session& session, Time now) {
    if (session.player != nullptr) return;
    if (!session.request.may_play) {
        return send_notice(*session.link, "Your token is for watching only.");
    }
    if (!session.request_pace.take(now, 1, 2)) {
        return send_notice(*session.link, "Wait a moment, and ask again.");
    }
    session.room->detach(session);
    session.spectator_claim = {};
    session.was_watching = true;
    session.request.spectator = false;
    process_join(session, true, now);
}

void RoomService::seat_player(Session& session, HostedRoom& room, Time now) {
    JoinRequest& request = session.request;
    const Ticket ticket = request.retry_key.size() == sizeof(Ticket)
                              ? ticket_for_retries(request.retry_key, room.spec().id)
                              : draw<Ticket>(entropy_);
    const auto hand_out = [&](Bytes handed) {
        request.password = {};
        request.ticket.assign(handed.begin(), handed.end());
    };
    if (Player* seated = earlier_try(request, room)) {
        hand_out(ticket);
        return room.resume(session, *seated, false);
    }
    if (Player* fallen = room.fallen_seat_of(session)) {
        hand_out(fallen->ticket);
        return room.resume(session, *fallen, false);
    }
    if (awaits_place(session, room, now)) return;

    std::optional<Claim> claim = claim_place(session);
    if (!claim) return lack_place(session, now);
    const std::optional<Slot> slot = room.free_slot();
    if (!slot) return refuse(session, {wire::CloseReason::room_full, "The room is full."});
    const std::string asked = request.name;
    request.name = room.name_for(asked.empty() ? fmt::format("Player {}", *slot + 1) : asked,
                                 settings_.player_name);
    hand_out(ticket);
    room.admit_player(session,
                      {.slot = *slot,
                       .name = request.name,
                       .join_id = draw<std::uint64_t>(entropy_),
                       .ticket_hash = hash_ticket(ticket),
                       .subject = request.subject,
                       .data = request.data,
                       .trusted = request.trusted},
                      *std::move(claim), asked);
    context_.stats.joins.add();
}

// True if the session now waits for a step, or has been refused. Nobody is sent away for it before
// it can no longer be refused.
bool RoomService::awaits_place(Session& session, HostedRoom& room, Time now) {
    const auto& players = room.players();
    const auto await_step = [&] {
        joins_await_tick_ = true;
        wait(session, max_waiting_joins);
        return true;
    };
    // The game judges by a world that has all who came before.
    if (room.world().level().game().selective && !session.has_place) {
        if (!room.settled()) return await_step();
        if (const auto refusal = ask_game(room, session.request)) {
            refuse(session, *refusal);
            return true;
        }
    }
    // A token names one player, so using it again replaces the first.
    const std::string& subject = session.request.subject;
    const auto twin = std::ranges::find_if(players, [&](const auto& player) {
        return !subject.empty() && !player->seat.bot && player->identity() == subject;
    });
    if (twin != players.end()) {
        make_way(session, room, **twin,
                 {wire::CloseReason::replaced, "You have joined on another connection."}, now);
        return true;
    }
    if (!claim_place(session)) return false;
    const bool someone_leaves = std::ranges::any_of(
        players, [](const auto& player) { return player->presence == Presence::leaving; });
    if (session.has_place && someone_leaves) return await_step();

    // A bot goes first even if a seat is free, so that the newcomer can have its place in a team.
    const bool is_full = !room.free_slot();
    Player* leaver = is_full || !session.has_place ? room.last_bot() : nullptr;
    if (leaver == nullptr && is_full) leaver = room.long_absent();
    if (leaver != nullptr)
        make_way(session, room, *leaver, {wire::CloseReason::cannot_resume, {}}, now);
    return leaver != nullptr;
}

std::optional<CloseNotice> RoomService::ask_game(const HostedRoom& room,
                                                 const JoinRequest& request) try {
    const Running running{on_running_, room.spec()};
    const std::string why = room.world().refuse({request.name, request.data, request.trusted});
    if (why.empty()) return std::nullopt;
    return CloseNotice{wire::CloseReason::refused, printable(why, max_shown_text_bytes)};
} catch (const std::exception& error) {
    return CloseNotice{wire::CloseReason::refused, game_failure(error).text};
}

// Leaving takes a step, and only then is there a place.
void RoomService::make_way(Session& session, HostedRoom& room, Player& leaver,
                           const CloseNotice& notice, Time now) {
    if (waiting_.size() < max_waiting_joins) {
        room.dismiss(leaver, notice);
        room.newcomer_due_until = now + std::chrono::seconds{1};
        session.has_place = true;
        joins_await_tick_ = true;
    }
    wait(session, max_waiting_joins);
}

}  // namespace tickline
