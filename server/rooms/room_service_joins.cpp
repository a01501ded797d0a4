// Who gets in, and where.

#include <fmt/format.h>

#include "server/rooms/room_service.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {
namespace {

using Reason = wire::CloseReason;

constexpr std::size_t max_waiting_joins = 4096;

CloseNotice server_is_full() {
    return {Reason::server_full, "The server is full."};
}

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
    if (auto fault = fault_in_name("room name", request.room, room_name_limit)) {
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
    if (auto refusal = check_token(request)) return refusal;
    if (auto fault = fault_in_name("player name", request.name, settings_.player_name)) {
        return CloseNotice{Reason::bad_request, *fault};
    }
    request.name = tidy_name(request.name);
    return std::nullopt;
}

std::optional<CloseNotice> RoomService::check_token(JoinRequest& request) const {
    if (!settings_.check_token) return std::nullopt;
    if (request.token.empty()) return CloseNotice{Reason::denied, "This server needs a token."};
    auto verdict = settings_.check_token(std::exchange(request.token, {}));
    const auto* admission = std::get_if<Admission>(&verdict);
    if (admission == nullptr) return CloseNotice{Reason::denied, std::get<std::string>(verdict)};
    if (name_key(admission->room) != name_key(request.room)) {
        return CloseNotice{Reason::denied,
                           "The token is for another room: see its claim \"room\"."};
    }
    if (auto fault =
            fault_in_name("token's claim \"name\"", admission->name, settings_.player_name)) {
        return CloseNotice{Reason::denied, *fault};
    }
    const bool shows_subject =
        admission->name.empty() && !fault_in_name({}, admission->subject, settings_.player_name);
    request.name = shows_subject ? admission->subject : admission->name;
    request.subject = admission->subject;
    request.spectator = request.spectator || admission->spectator;
    return std::nullopt;
}

// A join changes nothing until it can no longer be refused.
void RoomService::process_join(Session& session, bool levels_are_fresh, Time now) {
    const JoinRequest& request = session.request;
    if (stopped_) return refuse(session, *stopped_);
    const Bans::Term* ban = bans_->find(request.subject, session.link->peer().ip, now);
    if (ban != nullptr && request.ticket.empty())
        return refuse(session, {Reason::denied, ban->reason});
    HostedRoom* room = find(request.room);
    if (room != nullptr ? room->frozen : reserved_.contains(name_key(request.room))) {
        return wait(session, max_waiting_joins);
    }
    if (const Redirect* redirect = room == nullptr ? forwarding_for(request.room, now) : nullptr) {
        return refuse(session, moved_to(*redirect));
    }
    if (!request.ticket.empty()) return resume(session, room, now);
    if (const auto refusal = request.spectator ? std::nullopt : check_storage(now)) {
        return refuse(session, *refusal);
    }
    room != nullptr ? join_room(session, *room, now)
                    : join_new_room(session, levels_are_fresh, now);
}

void RoomService::resume(Session& session, HostedRoom* room, Time now) {
    Player* player = room != nullptr ? room->holder_of(session.request.ticket) : nullptr;
    if (player == nullptr) {
        return refuse(session, {Reason::cannot_resume, "Your place in the room is gone."});
    }
    const std::string_view subject =
        settings_.check_token ? std::string_view{player->identity()} : "";
    if (const Bans::Term* ban = bans_->find(subject, session.link->peer().ip, now)) {
        const CloseNotice notice{Reason::kicked, ban->reason};
        room->dismiss(*player, notice);
        return refuse(session, notice);
    }
    room->resume(session, *player, true);
    context_.stats.resumes.add();
}

void RoomService::join_new_room(Session& session, bool levels_are_fresh, Time now) {
    const JoinRequest& request = session.request;
    if (!settings_.create_on_join || request.spectator) {
        return refuse(session, {Reason::no_such_room, "There is no room of that name."});
    }
    if (!claim_place(session)) return refuse(session, server_is_full());
    if (!levels_are_fresh) {
        wait(session, max_waiting_joins);
        return refresh_levels_();
    }
    const RoomOrder order{request.room, request.level, request.password};
    if (const auto refusal = create_room(order, now)) return refuse(session, *refusal);
    HostedRoom& room = *find(request.room);
    room.wait_for_players_until = {};
    room.maker = session.link->peer().ip;
    seat_player(session, room, now);
}

void RoomService::join_room(Session& session, HostedRoom& room, Time now) {
    if (!passes_lock(session, room, now)) return;
    if (!session.request.spectator) return seat_player(session, room, now);

    std::optional<Claim> claim = claim_place(session);
    if (!claim) return refuse(session, server_is_full());
    if (room.spectators() >= settings_.max_spectators) {
        return refuse(session, {Reason::room_full, "The room has no place for another spectator."});
    }
    session.spectator_claim = *std::move(claim);
    session.request.password = {};
    room.admit_spectator(session);
    context_.stats.joins.add();
}

// If not, the session has been refused or waits.
bool RoomService::passes_lock(Session& session, HostedRoom& room, Time now) {
    const std::string& password = session.request.password;
    const std::optional<PasswordVerifier>& verifier = room.spec().password;
    const Ip ip = session.link->peer().ip;
    if (!verifier && password.empty()) return true;
    if (!verifier) {
        refuse(session, {Reason::denied,
                         "That room is already open, and has no password: anyone can "
                         "join it. Leave the password out, or pick another name."});
    } else if (password.empty()) {
        refuse(session, {Reason::denied, "This room needs a password."});
    } else if (const Time turn = room.password_pace.next_try(ip); now < turn) {
        await_password_turn(session, turn);
    } else if (password_matches(*verifier, password)) {
        return true;
    } else {
        room.password_pace.note_wrong(ip, now);
        refuse(session, {Reason::denied, "The password is wrong."});
    }
    return false;
}

void RoomService::await_password_turn(Session& session, Time turn) {
    if (!std::exchange(session.next_password_try, turn)) {
        const Ip source = session.link->peer().ip.source();
        const auto ahead = std::ranges::count_if(waiting_, [&](const Session* other) {
            return other->next_password_try && other->link->peer().ip.source() == source;
        });
        if (ahead >= PasswordPace::max_waiting) {
            return refuse(
                session,
                {Reason::server_full,
                 "Too many wrong passwords have come from your address. Try again shortly."});
        }
    }
    joins_await_tick_ = true;
    wait(session, max_waiting_joins / 2);  // Guesses leave room for other joins.
}

void RoomService::seat_player(Session& session, HostedRoom& room, Time now) {
    JoinRequest& request = session.request;
    const bool may_be_retry = request.retry_key.size() == sizeof(Ticket);
    const Ticket ticket = may_be_retry ? ticket_for_retries(request.retry_key, room.spec().id)
                                       : draw<Ticket>(entropy_);
    const auto hand_out_ticket = [&] {
        request.password = {};
        request.ticket.assign(ticket.begin(), ticket.end());
    };
    if (Player* earlier_try = may_be_retry ? room.holder_of(ticket) : nullptr) {
        hand_out_ticket();
        return room.resume(session, *earlier_try, false);
    }

    // A token names one player, so using it again replaces the first.
    const auto& players = room.players();
    const auto twin = std::ranges::find_if(players, [&](const auto& player) {
        return !request.subject.empty() && player->identity() == request.subject;
    });
    if (twin != players.end()) {
        return make_way(session, room, **twin,
                        {Reason::replaced, "You have joined on another connection."}, now);
    }
    std::optional<Claim> claim = claim_place(session);
    if (!claim) return refuse(session, server_is_full());
    const std::optional<Slot> slot = room.free_slot();
    if (Player* absent = slot ? nullptr : room.long_absent()) {
        return make_way(session, room, *absent, {Reason::cannot_resume, {}}, now);
    }
    if (!slot && session.has_place && !room.settled()) {
        joins_await_tick_ = true;
        return wait(session, max_waiting_joins);
    }
    if (!slot) return refuse(session, {Reason::room_full, "The room is full."});

    std::set<std::string_view> taken;
    for (const auto& player : players) {
        if (player->presence != Presence::leaving) taken.insert(player->name_key);
    }
    request.name = distinct_name(
        request.name.empty() ? fmt::format("Player {}", *slot + 1) : request.name,
        settings_.player_name, [&](const std::string& key) { return taken.contains(key); });
    hand_out_ticket();
    room.admit_player(session,
                      {*slot,
                       request.name,
                       draw<std::uint64_t>(entropy_),
                       hash_ticket(ticket),
                       {},
                       request.subject},
                      *std::move(claim));
    context_.stats.joins.add();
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

std::optional<Claim> RoomService::claim_place(Session& session) {
    Claim claim{occupancy_->clients};
    if (session.has_place || (claim.within(settings_.max_clients) && !overloaded_)) return claim;
    return std::nullopt;
}

void RoomService::wait(Session& session, std::size_t limit) {
    if (waiting_.size() < limit) return waiting_.push_back(&session);
    refuse(session, {Reason::server_full, "The server is busy. Try again shortly."});
}

std::optional<CloseNotice> RoomService::check_storage(Time now) const {
    if (context_.journal == nullptr || !context_.journal->failing(now)) return std::nullopt;
    return CloseNotice{Reason::server_full,
                       "The server cannot store matches just now, so it takes nobody new."};
}

std::optional<CloseNotice> RoomService::check_new_room(std::string_view name, bool replaces) const {
    if (stopped_) return stopped_;
    if (auto fault = fault_in_name("room name", name, room_name_limit)) {
        return CloseNotice{Reason::bad_request, *fault};
    }
    const std::string key = name_key(name);
    if (key.empty()) return CloseNotice{Reason::bad_request, "The room needs a name."};
    if ((rooms_.contains(key) && !replaces) || reserved_.contains(key)) {
        return CloseNotice{Reason::other, "A room of that name exists already."};
    }
    if (draining()) return CloseNotice{Reason::draining, "The server is not taking new rooms."};
    if (overloaded_) return server_is_full();
    return std::nullopt;
}

// At the limit, a room whose players have long been away makes way.
std::optional<Claim> RoomService::claim_room() {
    if (Claim claim{occupancy_->rooms}; claim.within(settings_.max_rooms)) return claim;
    const auto spare = std::ranges::find_if(rooms_, [](const auto& entry) {
        return !entry.second->frozen && !entry.second->spec().password && entry.second->abandoned();
    });
    if (spare == rooms_.end()) return std::nullopt;
    end_room(*spare->second, RoomEnd::closed, {Reason::room_closed, "No player is in the room."});
    return Claim{occupancy_->rooms};
}

std::optional<CloseNotice> RoomService::create_room(const RoomOrder& order, Time now) {
    // Only the operator gets here while a room of the name is kept empty.
    HostedRoom* kept = find(order.name);
    if (kept != nullptr && (!kept->empty_since || !kept->players().empty() || kept->frozen))
        kept = nullptr;
    if (auto refusal = check_new_room(order.name, kept != nullptr)) return refusal;
    if (auto refusal = check_storage(now)) return refusal;
    const LevelSet& levels = *context_.levels;
    RoomImage image;
    image.level_name = order.level.empty() ? levels.default_name : order.level;
    image.level = levels.find(image.level_name);
    if (!image.level) {
        return CloseNotice{Reason::no_such_level,
                           "The server has no such level. It has " + some_names_of(levels) + "."};
    }
    if (kept != nullptr)
        end_room(*kept, RoomEnd::closed, {Reason::room_closed, "No player is in the room."});
    std::optional<Claim> claim = claim_room();
    if (!claim) {
        return CloseNotice{Reason::server_full, "The server is full: it cannot hold another room."};
    }
    image.tick = settings_.first_tick;
    image.spec = {.name = tidy_name(order.name),
                  .id = draw<std::uint64_t>(entropy_),
                  .seed = draw<std::uint32_t>(entropy_),
                  .player_limit = order.player_limit != 0
                                      ? std::min(order.player_limit, settings_.player_limit)
                                      : settings_.player_limit,
                  .listed = order.listed};
    if (!order.password.empty()) image.spec.password = make_verifier(order.password, entropy_);
    try {
        open_room(image, *std::move(claim), now)
            .report(RoomEvent::Kind::room_opened, image.level_name);
    } catch (const std::exception& error) {
        context_.stats.failed_rooms.add();
        return CloseNotice{Reason::room_closed,
                           std::string("The game has failed: ") + error.what()};
    }
    return std::nullopt;
}

const Redirect* RoomService::forwarding_for(std::string_view room, Time now) const {
    const auto found = forwardings_.find(name_key(room));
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
    forwardings_.insert_or_assign(name_key(room), Forwarding{redirect, now + forwarding_time});
    retry_waiting_joins(!refresh_levels_, now);
}

void RoomService::set_levels(std::shared_ptr<const LevelSet> levels, Time now) {
    context_.levels = std::move(levels);
    retry_waiting_joins(true, now);
}

void RoomService::retry_waiting_joins(bool levels_are_fresh, Time now) {
    for (Session* session : std::exchange(waiting_, {})) {
        if (!stopped_ && session->next_password_try > now) {
            await_password_turn(*session, *session->next_password_try);
        } else {
            process_join(*session, levels_are_fresh, now);
        }
    }
}

void RoomService::refuse(Session& session, const CloseNotice& notice) {
    context_.stats.refusals.at(static_cast<std::size_t>(notice.reason)).add();
    context_.sessions.close(session, notice);
}

}  // namespace tickline
