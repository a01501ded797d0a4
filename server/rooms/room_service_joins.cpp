// Who gets in, and where.

#include <fmt/core.h>

#include "server/rooms/room_service.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {
namespace {

using Reason = wire::CloseReason;

CloseNotice moved_to(const Redirect& redirect) {
    return {Reason::moved, "The room is now at " + redirect.address + ".", redirect};
}

std::string some_names_of(const LevelSet& levels) {
    constexpr std::size_t max_listing_bytes = 400;
    std::string names;
    for (const auto& [name, level] : levels.levels) {
        if (names.size() > max_listing_bytes) return names + " and more";
        names += (names.empty() ? "" : ", ") + name;
    }
    return names;
}

}  // namespace

void RoomService::on_open(Link& link, Bytes join, Time now) {
    std::optional<JoinRequest> request = read_join(join);
    Session& session = context_.sessions.open(link, request.value_or(JoinRequest{}));
    if (!request)
        return refuse(session, {Reason::bad_request, "The first message must be a join."});
    if (const auto refusal = check_request(session)) return refuse(session, *refusal);
    process_join(session, !refresh_levels_, now);
}

// What can be judged without looking at any room.
std::optional<CloseNotice> RoomService::check_request(Session& session) {
    JoinRequest& request = session.request;
    if (auto fault = fault_in_name("room name", request.room, max_room_name_bytes)) {
        return CloseNotice{Reason::bad_request, *fault};
    }
    const Ip ip = session.link->peer().ip;
    if (!(ip.is_loopback() && settings_.exempt_loopback)) {
        session.address_claim = Claim{occupancy_->clients_from(ip)};
    }
    // Whoever holds a ticket was let in before, and is never turned away for lack of room.
    if (!request.ticket.empty()) return std::nullopt;

    if (!session.address_claim.within(settings_.max_clients_per_address)) {
        return CloseNotice{Reason::server_full,
                           "Too many clients are connected from your address."};
    }
    if (settings_.check_token) {
        if (request.token.empty()) return CloseNotice{Reason::denied, "This server needs a token."};
        auto verdict = settings_.check_token(std::exchange(request.token, {}));
        auto* admission = std::get_if<Admission>(&verdict);
        if (admission == nullptr)
            return CloseNotice{Reason::denied, std::get<std::string>(verdict)};
        if (admission->room != request.room) {
            return CloseNotice{Reason::denied, "The token is for another room."};
        }
        request.name = std::move(admission->player);
        request.spectator = request.spectator || admission->spectator;
    }
    if (auto fault = fault_in_name("player name", request.name, settings_.max_name_bytes)) {
        return CloseNotice{Reason::bad_request, *fault};
    }
    return std::nullopt;
}

void RoomService::process_join(Session& session, bool levels_are_fresh, Time now) {
    constexpr std::size_t max_waiting_joins = 4096;
    const JoinRequest& request = session.request;
    const auto wait = [&] {
        if (waiting_.size() < max_waiting_joins) return waiting_.push_back(&session);
        refuse(session, {Reason::server_full, "The server is busy. Try again shortly."});
    };
    if (stopped_) return refuse(session, *stopped_);

    HostedRoom* room = find(request.room);
    if (room != nullptr ? room->frozen : reserved_.contains(request.room)) return wait();
    if (const Redirect* redirect = room == nullptr ? forwarding_for(request.room, now) : nullptr) {
        return refuse(session, moved_to(*redirect));
    }
    if (!request.ticket.empty()) {
        if (room != nullptr && room->resume(session)) return context_.stats.resumes.add();
        return refuse(session, {Reason::cannot_resume, "Your place in the room is gone."});
    }

    if (room != nullptr && dismiss_twin(request, *room, now)) return wait();

    Claim claim{occupancy_->clients};
    if (!claim.within(settings_.max_clients) || overloaded_) {
        return refuse(session, {Reason::server_full, "The server is full."});
    }
    if (room == nullptr) {
        if (!settings_.create_on_join) {
            return refuse(session, {Reason::no_such_room, "There is no room of that name."});
        }
        if (!levels_are_fresh) {
            wait();
            return refresh_levels_();
        }
        const RoomOrder order{request.room, request.level, request.password};
        if (const auto refusal = create_room(order, now)) return refuse(session, *refusal);
        room = find(request.room);
        room->made_by_join = true;
    }
    if (const auto refusal = admit(session, *room, std::move(claim))) refuse(session, *refusal);
}

// A token names one player, so using it again replaces the first. True until that one has left,
// which takes a step: in a full room or server, only then is there a place.
bool RoomService::dismiss_twin(const JoinRequest& request, HostedRoom& room, Time now) {
    if (!settings_.check_token || request.spectator) return false;
    const auto twin = std::ranges::find_if(
        room.players(), [&](const auto& player) { return player->seat.name == request.name; });
    if (twin == room.players().end()) return false;
    room.dismiss(**twin, {Reason::replaced, "You have joined on another connection."});
    room.made_by_join = false;
    room.wait_for_players_until = now + std::chrono::seconds{1};
    joins_await_tick_ = true;
    return true;
}

std::optional<CloseNotice> RoomService::admit(Session& session, HostedRoom& room, Claim claim) {
    JoinRequest& request = session.request;
    const std::string password = std::exchange(request.password, {});
    if (const auto& verifier = room.spec().password;
        verifier && !password_matches(*verifier, password)) {
        return CloseNotice{Reason::denied, password.empty() ? "This room needs a password."
                                                            : "The password is wrong."};
    }
    if (request.spectator) {
        if (room.spectators() >= settings_.max_spectators) {
            return CloseNotice{Reason::room_full, "The room has no place for another spectator."};
        }
        session.spectator_claim = std::move(claim);
        room.admit_spectator(session);
        context_.stats.joins.add();
        return std::nullopt;
    }

    const std::optional<Slot> slot = room.free_slot();
    if (!slot) return CloseNotice{Reason::room_full, "The room is full."};
    if (request.name.empty()) request.name = fmt::format("Player {}", *slot + 1);
    const auto ticket = draw<Ticket>(entropy_);
    request.ticket.assign(ticket.begin(), ticket.end());
    room.admit_player(session,
                      {*slot, request.name, draw<std::uint64_t>(entropy_), hash_ticket(ticket)},
                      std::move(claim));
    context_.stats.joins.add();
    return std::nullopt;
}

std::optional<CloseNotice> RoomService::check_new_room(std::string_view name) const {
    if (stopped_) return stopped_;
    if (name.empty()) return CloseNotice{Reason::bad_request, "The room needs a name."};
    if (auto fault = fault_in_name("room name", name, max_room_name_bytes)) {
        return CloseNotice{Reason::bad_request, *fault};
    }
    if (rooms_.contains(name) || reserved_.contains(name)) {
        return CloseNotice{Reason::other, "A room of that name exists already."};
    }
    if (draining()) return CloseNotice{Reason::draining, "The server is not taking new rooms."};
    if (overloaded_) return CloseNotice{Reason::server_full, "The server is full."};
    return std::nullopt;
}

std::optional<CloseNotice> RoomService::create_room(const RoomOrder& order, Time now) {
    if (auto refusal = check_new_room(order.name)) return refusal;
    Claim claim{occupancy_->rooms};
    if (!claim.within(settings_.max_rooms)) {
        return CloseNotice{Reason::server_full, "The server is full: it cannot hold another room."};
    }
    const LevelSet& levels = *context_.levels;
    RoomImage image;
    image.level_name = order.level.empty() ? levels.default_name : order.level;
    image.level = levels.find(image.level_name);
    if (!image.level) {
        return CloseNotice{Reason::no_such_level,
                           "The server has no such level. It has " + some_names_of(levels) + "."};
    }
    image.tick = settings_.first_tick;
    image.spec = {.name = order.name,
                  .id = draw<std::uint64_t>(entropy_),
                  .seed = draw<std::uint32_t>(entropy_),
                  .player_limit = order.player_limit != 0
                                      ? std::min(order.player_limit, settings_.player_limit)
                                      : settings_.player_limit,
                  .listed = order.listed};
    if (!order.password.empty()) image.spec.password = make_verifier(order.password, entropy_);
    try {
        open_room(image, std::move(claim), now)
            .report(RoomEvent::Kind::room_opened, image.level_name);
    } catch (const std::exception& error) {
        context_.stats.failed_rooms.add();
        return CloseNotice{Reason::room_closed,
                           std::string("The game has failed: ") + error.what()};
    }
    return std::nullopt;
}

const Redirect* RoomService::forwarding_for(std::string_view room, Time now) const {
    const auto found = forwardings_.find(room);
    if (found != forwardings_.end() && now < found->second.until) return &found->second.redirect;
    return successor_ ? &*successor_ : nullptr;
}

void RoomService::hand_over(const std::string& room, const Redirect& redirect, Time now) {
    constexpr std::size_t max_forwardings = 4096;
    constexpr std::chrono::hours forwarding_time{24};
    if (HostedRoom* leaving = find(room)) end_room(*leaving, RoomEnd::moved, moved_to(redirect));
    if (forwardings_.size() >= max_forwardings) {
        forwardings_.erase(std::ranges::min_element(
            forwardings_, {}, [](const auto& entry) { return entry.second.until; }));
    }
    forwardings_.insert_or_assign(room, Forwarding{redirect, now + forwarding_time});
    retry_waiting_joins(!refresh_levels_, now);
}

void RoomService::set_levels(std::shared_ptr<const LevelSet> levels, Time now) {
    context_.levels = std::move(levels);
    retry_waiting_joins(true, now);
}

void RoomService::retry_waiting_joins(bool levels_are_fresh, Time now) {
    for (Session* session : std::exchange(waiting_, {})) {
        process_join(*session, levels_are_fresh, now);
    }
}

void RoomService::refuse(Session& session, const CloseNotice& notice) {
    context_.stats.refusals.at(static_cast<std::size_t>(notice.reason)).add();
    context_.sessions.close(session, notice);
}

}  // namespace tickline
