// Messages in, and rooms stepped on time.

#include "server/rooms/room_service.hpp"

#include <algorithm>

#include "base/plain_text.hpp"

namespace tickline {

RoomService::RoomService(RoomServiceSettings settings, RoomDependencies services)
    : settings_(std::move(settings)),
      occupancy_(std::move(services.occupancy)),
      placement_(std::move(services.placement)),
      entropy_(services.entropy),
      refresh_levels_(std::move(services.refresh_levels)),
      on_running_(services.on_running),
      locate_(std::move(services.locate)),
      schedule_(settings_.slices) {
    context_.journal = services.journal;
    context_.observer = services.observer;
    context_.name_replay = settings_.name_replay;
    context_.levels = std::move(services.levels);
    context_.next_epoch = settings_.first_epoch;
    if (!settings_.passes.move_secret.empty()) {
        context_.sessions.passes.emplace(settings_.passes, entropy_.fork());
    }
    context_.received_inputs.runs.reserve(max_input_runs);
}

void RoomService::on_unreliable(Link& link, Bytes message, Time now) {
    Session& session = context_.sessions.of(link);
    if (session.room == nullptr && session.was_watching) return;
    if (session.room == nullptr) return context_.stats.bad_messages.add();
    auto& room = static_cast<HostedRoom&>(*session.room);
    room.receive_inputs(session, message, room.slice->deadline, now);
}

void RoomService::prepare_to_receive(const Link& link, std::size_t ahead) {
    const Session& session = context_.sessions.of(link);
    if (ahead > 0) return session.prefetch();
    if (session.player != nullptr) session.player->prefetch(session.report.newest_tick + 1);
}

void RoomService::on_reliable(Link& link, Bytes bytes, Time now) {
    Session& session = context_.sessions.of(link);
    auto* room = static_cast<HostedRoom*>(session.room);
    const wire::Message* message = verify_message(bytes);
    const wire::Body type = message != nullptr ? message->body_type() : wire::Body::NONE;
    if (type == wire::Body::Leave) {
        if (room != nullptr) return room->leave(session);
        std::erase(waiting_, &session);
        return context_.sessions.close(session,
                                       {wire::CloseReason::left, "You have left the room."});
    }
    if (message != nullptr && !session.welcomed) return;
    switch (type) {
        case wire::Body::Watch:
            return room->watch(session, message->body_as_Watch()->slot());
        case wire::Body::Command:
            return room->receive(session, *message->body_as_Command());
        case wire::Body::Chat:
            return room->receive(session, *message->body_as_Chat(), now);
        case wire::Body::PartyRequest:
            if (room->frozen)
                return send_notice(link, "The room is moving. Try again in a moment.");
            if (message->body_as_PartyRequest()->action() == wire::PartyAction::take_seat) {
                return take_seat(session, now);
            }
            return room->receive(session, *message->body_as_PartyRequest(), now);
        default:
            // Not fatal: it may come from a newer client.
            context_.stats.bad_messages.add();
    }
}

void RoomService::on_lost(Link& link, Time /*now*/) {
    Session& session = context_.sessions.of(link);
    if (session.room != nullptr) return session.room->lose(session);
    std::erase(waiting_, &session);
    context_.sessions.forget(session);
}

// One slice at a call, even when more are due, so that inputs are read in between.
Time RoomService::advance(Time now) {
    if (Schedule::Slice& slice = schedule_.next(); slice.deadline <= now) {
        context_.stats.tick_lateness.observe(now - slice.deadline);
        const auto skipped = static_cast<std::uint64_t>(Schedule::pass(slice, now));
        context_.stats.skipped_ticks.add(skipped * slice.rooms.size());
        due_ = slice.rooms;  // A room that ends leaves its slice.
        for (Room* due : due_) {
            auto& room = static_cast<HostedRoom&>(*due);
            if (stands_still(room, now) || makes_way(room)) continue;
            const bool awaits_first_player = room.players().empty() && !room.empty_since;
            if (!room.frozen && (awaits_first_player || !room.rest())) run_tick(room, now);
        }
        if (std::exchange(joins_await_tick_, false)) retry_waiting_joins(!refresh_levels_, now);
        publish_counts();
    }
    return schedule_.next().deadline;
}

// False if the room has ended.
bool RoomService::run_tick(HostedRoom& room, Time now) {
    const std::uint32_t rounds_before = room.rounds();
    std::optional<std::string> failure;
    if (room.has_unwelcomed()) {
        if (const auto refusal = check_storage(now)) room.refuse_unwelcomed(*refusal);
    }
    try {
        const Running running{on_running_, room.spec()};
        room.tick(now);
    } catch (const std::exception& error) {
        failure = printable(error.what());
    } catch (...) {
        failure = "unknown error";
    }

    if (!room.players().empty()) {
        room.wait_for_players_until = {};
        room.empty_since.reset();
    }
    if (!room.spec().password || !(room.players().empty() || room.abandoned())) {
        room.maker_claim.reset();
    } else if (room.maker && !room.maker_claim) {
        room.maker_claim.emplace(occupancy_->clients_from(*room.maker));
    }
    std::optional<CloseNotice> notice = reason_to_close(room, room.rounds() != rounds_before, now);
    if (failure) {
        context_.stats.failed_rooms.add();
        notice = {wire::CloseReason::room_closed, "The game has failed: " + *failure};
    }
    if (notice) end_room(room, RoomEnd::closed, *notice);
    return !notice;
}

bool RoomService::is_kept_empty(HostedRoom& room, Time now) const {
    if (now < room.wait_for_players_until) return true;
    if (!room.spec().password || !settings_.create_on_join || !room.stored()) return false;
    if (!room.empty_since) room.empty_since = now;
    return now < *room.empty_since + settings_.keep_locked_room;
}

std::optional<CloseNotice> RoomService::reason_to_close(HostedRoom& room, bool round_ended,
                                                        Time now) const {
    if (room.over()) return CloseNotice{wire::CloseReason::room_closed, "The game is over."};
    const bool drains = drain_deadline_ && *drain_deadline_ != never;
    const bool unused =
        room.players().empty() ? drains || !is_kept_empty(room, now) : drains && room.abandoned();
    if (unused && now >= room.newcomer_due_until) {
        return CloseNotice{wire::CloseReason::room_closed, "No player is in the room."};
    }
    if (drains && (round_ended || now >= *drain_deadline_)) {
        return CloseNotice{wire::CloseReason::draining,
                           "The server is being taken out of service."};
    }
    return std::nullopt;
}

void RoomService::stop(Time now) {
    if (context_.journal == nullptr) return shut_down(now);
    end_all(RoomEnd::suspended, {wire::CloseReason::restarting, "The server is restarting."}, now);
}

void RoomService::shut_down(Time now) {
    end_all(RoomEnd::closed, {wire::CloseReason::shutting_down, "The server is shutting down."},
            now);
}

void RoomService::end_all(RoomEnd end, const CloseNotice& notice, Time now) {
    if (stopped_) return;
    stopped_ = notice;
    while (!rooms_.empty()) {
        HostedRoom& room = *rooms_.begin()->second;
        // Who has come or gone has to reach the journal, and that takes a step.
        const bool may_step = !room.frozen && !stands_still(room, now);
        if (end == RoomEnd::suspended && may_step && !room.settled() && !run_tick(room, now)) {
            continue;
        }
        // Whether a frozen room has gone is for its journal to say.
        end_room(room, room.frozen ? RoomEnd::suspended : end, notice);
    }
    retry_waiting_joins(true, now);
}

RoomService::HostedRoom* RoomService::find(std::string_view name) const {
    const auto [first, last] = rooms_.equal_range(name_key(name));
    const auto exact = std::find_if(
        first, last, [&](const auto& entry) { return entry.second->spec().name == name; });
    return first == last ? nullptr : (exact != last ? exact : first)->second.get();
}

RoomService::HostedRoom& RoomService::open_room(const RoomImage& image, Claim claim,
                                                std::shared_ptr<Tenure> tenure, Time now) {
    const std::string key = name_key(image.spec.name);
    const Running running{on_running_, image.spec};
    auto made = std::make_unique<HostedRoom>(image, *occupancy_, std::move(claim), context_);
    HostedRoom& room = *rooms_.emplace(key, std::move(made))->second;
    room.name_hold = placement_->hold(image.spec.name);
    if (tenure) room.set_term(tenure->term);
    room.tenure = std::move(tenure);
    room.slice = &schedule_.add(room, now);
    if (image.seats.empty()) room.wait_for_players_until = now + settings_.wait_for_players;
    forwardings_.erase(key);
    publish_counts();
    return room;
}

void RoomService::end_room(HostedRoom& room, RoomEnd end, const CloseNotice& notice) {
    room.end(end, notice);
    schedule_.remove(room);
    const auto [first, last] = rooms_.equal_range(name_key(room.spec().name));
    rooms_.erase(
        std::find_if(first, last, [&](const auto& entry) { return entry.second.get() == &room; }));
    publish_counts();
}

void RoomService::publish_counts() {
    context_.stats.rooms.set(rooms_.size());
    context_.stats.clients.set(context_.sessions.size() - waiting_.size());
}

}  // namespace tickline
