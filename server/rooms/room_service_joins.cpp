// Who gets in, and where.

#include <fmt/format.h>

#include "base/plain_text.hpp"
#include "server/rooms/room_service.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {
namespace {

using Reason = wire::CloseReason;

// What a join asks of a new room, and an open one cannot give.
std::string unmet_wishes(const JoinRequest& request, const Room& room) {
    if (!request.level.empty() && request.level != room.level_name()) {
        return fmt::format("The room was open already, and plays {}.", room.level_name());
    }
    if (!request.settings.empty() && request.settings != room.spec().settings) {
        return "The room was open already, and keeps its own settings.";
    }
    return {};
}

}  // namespace

void RoomService::on_open(Link& link, Bytes join, Time now) {
    std::optional<JoinRequest> request = read_join(join);
    Session& session = context_.sessions.open(link, request.value_or(JoinRequest{}));
    session.opened = now;
    if (!request)
        return refuse(session, {Reason::bad_request, "The first message must be a join."});
    if (const auto refusal = check_request(session)) return refuse(session, *refusal);
    process_join(session, !refresh_levels_, now);
}

// What can be judged without looking at any room.
std::optional<CloseNotice> RoomService::check_request(Session& session) {
    JoinRequest& request = session.request;
    if (auto fault = fault_in_name("room name", request.room, room_name_limit)) {
        return fault_of("room", Reason::bad_request, *fault);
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
    if (auto refusal = check_token(request)) {
        refusal->field = "token";
        return refusal;
    }
    if (auto fault = fault_in_name("player name", request.name, settings_.player_name)) {
        return fault_of("name", Reason::bad_request, *fault);
    }
    if (request.data.size() > max_join_data_bytes || !is_plain_text(request.data)) {
        return fault_of("data", Reason::bad_request,
                        fmt::format("The join data has to be one line of at most {} bytes.",
                                    max_join_data_bytes));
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
    if (admission->data.size() > max_join_data_bytes || !is_plain_text(admission->data)) {
        return CloseNotice{Reason::denied,
                           fmt::format("The token's claim \"data\" has to be one line of at most "
                                       "{} bytes.",
                                       max_join_data_bytes)};
    }
    const bool shows_subject =
        admission->name.empty() && !fault_in_name({}, admission->subject, settings_.player_name);
    request.name = shows_subject ? admission->subject : admission->name;
    request.subject = admission->subject;
    request.spectator = request.spectator || admission->spectator;
    request.may_play = !admission->spectator;
    request.trusted = admission->data;
    return std::nullopt;
}

// A join changes nothing until it can no longer be refused.
void RoomService::process_join(Session& session, bool levels_are_fresh, Time now) {
    const JoinRequest& request = session.request;
    if (stopped_) return refuse(session, *stopped_);
    if (session.lacked_headroom && awaits_headroom(session, now)) return;
    const Bans::Term* ban = bans_->find(request.subject, session.link->peer().ip, now);
    if (ban != nullptr && request.ticket.empty())
        return refuse(session, {Reason::denied, ban->reason});
    HostedRoom* room = find(request.room);
    if (room != nullptr && !is_reclaimed(*room)) room = nullptr;
    if (room != nullptr && stands_still(*room, now)) return refuse_while_still(session);
    if (room == nullptr && locate_ && !is_located_here(session, now)) return;
    // What it has been told may not hold any more, should it have to wait for this room.
    if (room != nullptr) session.whereabouts.reset();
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

void RoomService::lack_place(Session& session, Time now) {
    if (session.was_watching || !awaits_headroom(session, now)) refuse(session, server_is_full());
}

bool RoomService::awaits_headroom(Session& session, Time now) {
    session.lacked_headroom = overloaded() && now < session.opened + max_wait_for_headroom;
    if (!session.lacked_headroom) return false;
    joins_await_headroom_ = true;
    wait(session, max_waiting_joins / 2);  // Those who resume may have to wait too.
    return true;
}

void RoomService::set_headroom(std::optional<std::size_t> joins, Time now) {
    last_admitted_join_ =
        joins ? stats().joins.get() + *joins : std::numeric_limits<std::uint64_t>::max();
    if (std::exchange(joins_await_headroom_, false)) retry_waiting_joins(!refresh_levels_, now);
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

bool RoomService::would_make_room(const Session& session) const {
    const JoinRequest& request = session.request;
    return settings_.create_on_join && request.ticket.empty() && !request.spectator &&
           !session.was_watching && request.intent != wire::Intent::existing;
}

void RoomService::join_new_room(Session& session, bool levels_are_fresh, Time now) {
    const JoinRequest& request = session.request;
    if (!would_make_room(session)) {
        return refuse(session,
                      fault_of("room", Reason::no_such_room, "There is no room of that name."));
    }
    const bool is_default = name_key(request.room) == default_room_name;
    if (is_default && !request.password.empty()) {
        return refuse(session, fault_of("room", Reason::bad_request,
                                        "The default room is open to everyone. Name a room of "
                                        "your own for the password."));
    }
    if (!claim_place(session)) return lack_place(session, now);
    if (!levels_are_fresh) {
        wait(session, max_waiting_joins);
        return refresh_levels_();
    }
    const RoomOrder order{.name = request.room,
                          .level = request.level,
                          .password = request.password,
                          .settings = request.settings,
                          .gather = request.gather && !is_default,
                          .tenure = session.whereabouts ? session.whereabouts->tenure : nullptr};
    if (const auto refusal = create_room(order, now)) return refuse(session, *refusal);
    HostedRoom& room = *find(request.room);
    if (const auto refusal = ask_game(room, request)) {
        end_room(room, RoomEnd::closed, {Reason::room_closed, "No player is in the room."});
        return refuse(session, *refusal);
    }
    room.wait_for_players_until = {};
    room.maker = session.link->peer().ip;
    seat_player(session, room, now);
}

void RoomService::join_room(Session& session, HostedRoom& room, Time now) {
    if (room.has_removed(session)) {
        return refuse(session, {Reason::kicked, "The host has removed you from this room."});
    }
    if (session.was_watching) return seat_player(session, room, now);
    if (session.request.intent == wire::Intent::create && !session.has_place &&
        earlier_try(session.request, room) == nullptr) {
        return refuse(
            session, fault_of("room", Reason::room_exists, "A room of that name is open already."));
    }
    if (!passes_lock(session, room, now)) return;
    session.notice = unmet_wishes(session.request, room);
    if (!session.request.spectator) return seat_player(session, room, now);

    std::optional<Claim> claim = claim_place(session);
    if (!claim) return lack_place(session, now);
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
        refuse(session, fault_of("password", Reason::denied,
                                 "That room is already open, and has no password: anyone can "
                                 "join it. Leave the password out, or pick another name."));
    } else if (password.empty()) {
        refuse(session, fault_of("password", Reason::denied, "This room needs a password."));
    } else if (const Time turn = room.password_pace.next_try(ip); now < turn) {
        await_password_turn(session, turn);
    } else if (password_matches(*verifier, password)) {
        return true;
    } else {
        room.password_pace.note_wrong(ip, now);
        refuse(session, fault_of("password", Reason::denied, "The password is wrong."));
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

std::optional<Claim> RoomService::claim_place(Session& session) {
    Claim claim{occupancy_->clients};
    if (session.has_place || (claim.within(settings_.max_clients) && !overloaded())) return claim;
    return std::nullopt;
}

void RoomService::wait(Session& session, std::size_t limit) {
    if (!session.room_name) session.room_name = placement_->hold(session.request.room);
    if (waiting_.size() < limit) return waiting_.push_back(&session);
    refuse(session, {Reason::server_full, "The server is busy. Try again shortly."});
}

std::optional<CloseNotice> RoomService::check_storage(Time now) const {
    if (context_.journal == nullptr || !context_.journal->failing(now)) return std::nullopt;
    return CloseNotice{Reason::server_full,
                       "The server cannot store matches just now, so it takes nobody new."};
}

const Redirect* RoomService::forwarding_for(std::string_view room, Time now) const {
    const auto found = forwardings_.find(name_key(room));
    if (found != forwardings_.end() && now < found->second.until) return &found->second.redirect;
    return successor_ ? &*successor_ : nullptr;
}

void RoomService::hand_over(const std::string& room, const Redirect& redirect, Time now) {
    constexpr std::size_t max_forwardings = 4096;
    constexpr std::chrono::hours forwarding_time{24};
    Forwarding forwarding{redirect, now + forwarding_time, placement_->hold(room)};
    if (HostedRoom* leaving = find(room)) end_room(*leaving, RoomEnd::moved, moved_to(redirect));
    if (forwardings_.size() >= max_forwardings) {
        forwardings_.erase(std::ranges::min_element(
            forwardings_, {}, [](const auto& entry) { return entry.second.until; }));
    }
    forwardings_.insert_or_assign(name_key(room), std::move(forwarding));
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
    const bool lacks_seat = notice.reason == Reason::room_full ||
                            notice.reason == Reason::refused ||
                            notice.reason == Reason::server_full;
    HostedRoom* room = session.was_watching && lacks_seat ? find(session.request.room) : nullptr;
    if (room != nullptr) {
        session.request.spectator = true;
        session.has_place = false;
        session.notice = notice.text;
        session.spectator_claim = Claim{occupancy_->clients};
        return room->admit_spectator(session);
    }
    context_.sessions.close(session, notice);
}

}  // namespace tickline
