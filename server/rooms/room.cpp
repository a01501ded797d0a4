// Who is in a room. Its tick is in room_tick.cpp.

#include "server/rooms/room.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "base/plain_text.hpp"
#include "server/rooms/secrets.hpp"
#include "tickline/expect.hpp"

namespace tickline {
namespace {

Slot slot_of(const std::unique_ptr<Player>& player) {
    return player->seat.slot;
}

}  // namespace

Room::Room(const RoomImage& image, Occupancy& occupancy, Claim claim, RoomContext& context)
    : context_(context),
      world_(image.level->start(image.spec.seed)),
      tick_(image.tick),
      party_(image.party),
      told_party_(image.party),
      rounds_(image.rounds),
      spec_(image.spec),
      level_name_(image.level_name),
      claim_(std::move(claim)),
      occupancy_(occupancy) {
    if (!image.world.empty() && !world_->load(image.world)) {
        throw std::runtime_error("the game does not accept the saved world");
    }
    upgrade_world();
    seats_ = world_->seats();
    for (const Seat& seat : image.seats) {
        expect(
            seat.slot < max_players && (players_.empty() || slot_of(players_.back()) < seat.slot),
            "an image's seats are in slot order");
        Player& player = add_player(seat);
        player.presence = Presence::playing;
        player.has_ticket = !seat.bot;
        player.seated_at = tick_;
        player.team = shown_team(world_->team(seat.slot));
        if (!seat.bot) player.claim = Claim{occupancy.clients};
    }
    if (context_.journal != nullptr) journal_ = context_.journal->open(this->image());
}

void Room::admit_spectator(Session& session) {
    attach(session, nullptr, true);
}

Player& Room::add_player(Seat seat) {
    const auto place = std::ranges::lower_bound(players_, seat.slot, {}, slot_of);
    Player& player = **players_.insert(place, std::make_unique<Player>());
    player.seated_at = tick_ + 1;
    player.name_key = name_key(seat.name);
    player.inputs = InputBuffer{world_->level().game().input.limit(seat.last_input)};
    if (seat.bot) {
        player.bot = std::make_unique<Bot>(Bot{Random{static_cast<std::uint32_t>(seat.join_id)}});
        ++bots_;
    }
    player.seat = std::move(seat);
    return player;
}

void Room::admit_player(Session& session, Seat seat, Claim claim, std::string_view asked_name) {
    Player& player = add_player(std::move(seat));
    player.asked_key = name_key(asked_name);
    player.claim = std::move(claim);
    attach(session, &player, is_safe(player.seated_at));
}

Player* Room::holder_of(Bytes ticket) const {
    const Digest hash = hash_ticket(ticket);
    const auto holder = std::ranges::find_if(players_, [&](const auto& player) {
        return player->seat.ticket_hash == hash && player->presence != Presence::leaving &&
               !player->has_quit;
    });
    return holder != players_.end() ? holder->get() : nullptr;
}

void Room::resume(Session& session, Player& player, bool welcomed) {
    if (Session* old = player.session) {
        detach(*old);
        context_.sessions.close(
            *old, {wire::CloseReason::replaced, "You have resumed on another connection."});
    }
    player.claim = Claim{occupancy_.clients};
    player.address_claim = {};
    player.has_quit = false;
    player.commands.clear();  // Its welcome has them sent again.
    session.request.name = player.seat.name;
    session.request.spectator = false;
    attach(session, &player, welcomed || is_safe(player.seated_at));
    report(RoomEvent::Kind::resumed, {}, &player);
}

void Room::attach(Session& session, Player* player, bool at_once) {
    session.room = this;
    session.player = player;
    if (player != nullptr) {
        player->session = &session;
        player->ip = session.link->peer().ip;
        player->ticket = session.request.ticket;
        session.watched = player->seat.slot;
        roster_changes_.push_back(player->seat.slot);
    }
    at_once ? welcome(session) : unwelcomed_.push_back(&session);
}

void Room::welcome(Session& session) {
    session.welcomed = true;
    if (session.player != nullptr) session.player->has_ticket = true;
    audience_.push_back(&session);
    start_epoch(session);
    if (standby_) send_standby(*session.link, standby_);
    if (!session.notice.empty()) send_notice(*session.link, std::exchange(session.notice, {}));
    for (const wire::LineT& line : std::exchange(session.remarks, {})) {
        session.link->send_reliable(encode_message(line));
    }
}

void Room::set_standby(std::optional<Redirect> standby) {
    if (standby == standby_) return;
    standby_ = std::move(standby);
    for (const Session* session : audience_) send_standby(*session->link, standby_);
}

void Room::detach(Session& session) {
    std::erase(audience_, &session);
    std::erase(unwelcomed_, &session);
    if (session.player != nullptr) session.player->session = nullptr;
    session.room = nullptr;
    session.welcomed = false;
}

void Room::start_epoch(Session& session) {
    const JoinRequest& request = session.request;
    session.epoch = context_.next_epoch++;
    session.predicts = request.predicts(world_->level().game());
    session.report = {};
    session.snapshots.start(session.epoch, request.max_bytes_per_second, request.delta_format);
    session.view = ViewSync{session.epoch};
    session.expected_view_hash = 0;
    session.widgets.clear();
    session.widgets_due = 0;
    if (session.player != nullptr) session.player->inputs.restart();

    send_welcome(*session.link,
                 {.epoch = session.epoch,
                  .room = spec_.name,
                  .name = request.name,
                  .slot = session.player != nullptr ? session.player->seat.slot : no_slot,
                  .ticket = request.ticket,
                  .tick = tick_,
                  .level_name = level_name_,
                  .predicts = session.predicts,
                  .commands = session.player != nullptr ? session.player->seat.commands : 0,
                  .starts_at = party_.starts_at,
                  .term = term_},
                 world_->level());
    // In a crowd, as after a move, one roster serves all who arrive before the next tick.
    constexpr std::size_t crowd = 16;
    session.roster_due = roster_changes_.size() > crowd;
    if (!session.roster_due) session.link->send_reliable(whole_roster());
    if (party_.hosted) send_party(session);
}

void Room::start_epochs() {
    snapshots_.reset();
    viewpoints_.clear();
    for (Session* session : audience_) start_epoch(*session);
}

std::vector<std::uint8_t> Room::whole_roster() const {
    std::vector<Slot> everyone(players_.size());
    std::ranges::transform(players_, everyone.begin(), slot_of);
    return roster_of(everyone);
}

// Not through the object form, which allocates for each member.
std::vector<std::uint8_t> Room::roster_of(std::span<const Slot> slots) const {
    constexpr std::size_t usual_member_bytes = 64;
    flatbuffers::FlatBufferBuilder builder{(slots.size() + 1) * usual_member_bytes};
    std::vector<flatbuffers::Offset<wire::Member>> members;
    std::vector<Slot> left;
    for (const Slot slot : slots) {
        const Player* present = player(slot);
        if (present == nullptr) {
            left.push_back(slot);
            continue;
        }
        const Seat& seat = present->seat;
        const std::string& team = present->team.name;
        members.push_back(wire::CreateMemberDirect(
            builder, slot, seat.name.c_str(), present->session != nullptr || seat.bot, seat.bot,
            team.empty() ? nullptr : team.c_str(), present->team.colour, present->ready,
            party_.hosted && party_.host == seat.join_id));
    }
    const Bytes message = finish_message(
        builder, wire::CreateRosterDirect(builder, members.empty() ? nullptr : &members,
                                          left.empty() ? nullptr : &left));
    return {message.begin(), message.end()};
}

void Room::watch(Session& session, Slot slot) {
    if (session.player == nullptr && player(slot) != nullptr) session.watched = slot;
}

// One who is out of the game keeps the seat until that is over, or leaving would be a way back in.
void Room::leave(Session& session) {
    const CloseNotice notice{wire::CloseReason::left, "You have left the room."};
    Player* const player = session.player;
    if (player == nullptr || player->status != PlayerStatus::out) return dismiss(session, notice);
    detach(session);
    context_.sessions.close(session, notice);
    player->has_quit = true;
    hold_seat(*player);
}

Player* Room::fallen_seat_of(const Session& session) const {
    const JoinRequest& request = session.request;
    const std::string key = name_key(request.name);
    const auto found = std::ranges::find_if(players_, [&](const auto& player) {
        if (player->status != PlayerStatus::out || player->presence != Presence::playing ||
            player->ticket.empty()) {
            return false;
        }
        if (!request.subject.empty()) return player->identity() == request.subject;
        return player->session == nullptr && player->ip == session.link->peer().ip &&
               player->goes_by(key) && (player->has_quit || !key.empty());
    });
    return found != players_.end() ? found->get() : nullptr;
}

void Room::dismiss(Session& session, const CloseNotice& notice) {
    Player* const player = session.player;
    detach(session);
    context_.sessions.close(session, notice);
    if (player != nullptr) release(*player, wire::EnumNameCloseReason(notice.reason));
}

void Room::dismiss(Player& player, const CloseNotice& notice) {
    if (player.session != nullptr) return dismiss(*player.session, notice);
    release(player, wire::EnumNameCloseReason(notice.reason));
}

void Room::dismiss_if(
    const std::function<std::optional<CloseNotice>(std::string_view subject, const Ip&)>& judge) {
    for (Session* session : std::vector{audience_}) {
        if (session->player != nullptr) continue;
        if (const auto notice = judge(session->request.subject, session->link->peer().ip))
            dismiss(*session, *notice);
    }
    // Backwards, because one who has only just come is taken off the list at once.
    for (std::size_t i = players_.size(); i-- > 0;) {
        Player& player = *players_[i];
        if (player.seat.bot) continue;
        const Ip ip = player.session != nullptr ? player.session->link->peer().ip : player.ip;
        if (const auto notice = judge(player.identity(), ip)) dismiss(player, *notice);
    }
}

void Room::refuse_unwelcomed(const CloseNotice& notice) {
    while (!unwelcomed_.empty()) dismiss(*unwelcomed_.back(), notice);
}

void Room::disconnect_all(const CloseNotice& notice) {
    for (auto* sessions : {&audience_, &unwelcomed_}) {
        while (!sessions->empty()) lose(*sessions->back(), &notice);
    }
}

void Room::lose(Session& session, const CloseNotice* notice) {
    Player* const player = session.player;
    if (player != nullptr) player->address_claim = std::move(session.address_claim);
    detach(session);
    notice != nullptr ? context_.sessions.close(session, *notice)
                      : context_.sessions.forget(session);
    if (player == nullptr) return;
    if (!player->has_ticket) return release(*player, "timed_out");
    hold_seat(*player);
    report(RoomEvent::Kind::disconnected, {}, player);
}

void Room::hold_seat(Player& player) {
    player.absent_since = age_;
    roster_changes_.push_back(player.seat.slot);
}

void Room::release(Player& player, const std::string& reason) {
    if (player.presence == Presence::playing) {
        player.presence = Presence::leaving;
        report(RoomEvent::Kind::left, reason, &player);
    } else if (player.presence == Presence::joining) {
        // The world has never seen it.
        roster_changes_.push_back(player.seat.slot);
        std::erase_if(players_, [&](const auto& each) { return each.get() == &player; });
    }
}

void Room::end(RoomEnd end, const CloseNotice& notice) {
    for (auto* sessions : {&audience_, &unwelcomed_}) {
        for (Session* session : std::exchange(*sessions, {})) {
            context_.sessions.close(*session, notice);
        }
    }
    if (end == RoomEnd::moved) report(RoomEvent::Kind::room_moved, notice.text);
    if (end == RoomEnd::closed) {
        for (const auto& player : players_) {
            if (player->presence != Presence::playing) continue;
            report(RoomEvent::Kind::left, wire::EnumNameCloseReason(notice.reason), player.get());
        }
        report(RoomEvent::Kind::room_closed, notice.text);
    }
    if (journal_) journal_->on_end(end);
}

bool Room::is_long_absent(const Player& player) const {
    return player.session == nullptr && !player.seat.bot && player.presence == Presence::playing &&
           age_ - player.absent_since > firm_ticks;
}

Player* Room::long_absent() const {
    Player* longest = nullptr;
    for (const auto& player : players_) {
        if (!is_long_absent(*player)) continue;
        if (longest == nullptr || player->absent_since < longest->absent_since)
            longest = player.get();
    }
    return longest;
}

bool Room::abandoned() const {
    return !players_.empty() && std::ranges::all_of(players_, [&](const auto& player) {
        return player->seat.bot || is_long_absent(*player);
    });
}

bool Room::stored() const {
    return is_safe(0);
}

std::size_t Room::spectators() const {
    return static_cast<std::size_t>(std::ranges::count(audience_, nullptr, &Session::player));
}

Player* Room::player(Slot slot) const {
    const auto found = std::ranges::lower_bound(players_, slot, {}, slot_of);
    return found != players_.end() && slot_of(*found) == slot ? found->get() : nullptr;
}

std::optional<Slot> Room::free_slot() const {
    if (players_.size() >= spec_.player_limit) return std::nullopt;
    Slot slot = 0;
    while (slot < players_.size() && slot_of(players_[slot]) == slot) ++slot;
    return slot < seats_.count ? std::optional{slot} : std::nullopt;
}

std::string Room::name_for(const std::string& wish, NameLimit limit) const {
    std::set<std::string_view> taken;
    for (const auto& player : players_) {
        if (player->presence != Presence::leaving) taken.insert(player->name_key);
    }
    return distinct_name(wish, limit, [&](const std::string& key) { return taken.contains(key); });
}

bool Room::settled() const {
    return std::ranges::all_of(
        players_, [](const auto& player) { return player->presence == Presence::playing; });
}

RoomImage Room::image() const {
    expect(settled(), "an image is taken when no join or leave is pending");
    StateWriter saved;
    world_->save(saved);
    RoomImage image{.spec = spec_,
                    .level_name = level_name_,
                    .level = world_->level().shared_from_this(),
                    .tick = tick_,
                    .rounds = rounds_,
                    .world = {saved.bytes().begin(), saved.bytes().end()},
                    .seats = {},
                    .party = party_};
    for (const auto& player : players_) {
        image.seats.push_back(player->seat);
        image.seats.back().last_input = player->inputs.last();
    }
    return image;
}

// A bot comes and goes unreported: no backend has sent it.
void Room::report(RoomEvent::Kind kind, std::string detail, const Player* player) const {
    RoomEvent event{kind, spec_.name, spec_.id, tick_, std::move(detail)};
    if (player != nullptr) {
        const Seat& seat = player->seat;
        if (seat.bot) return;
        event.player = seat.name;
        event.join_id = seat.join_id;
        event.slot = seat.slot;
        event.subject = seat.subject;
        event.team = player->team;
    }
    if (kind == RoomEvent::Kind::round_over) {
        event.round = rounds_;
        event.verdict = printable(context_.events.verdict, max_shown_text_bytes);
        for (const PlayerResult& result : context_.events.results) {
            const Player* ranked = this->player(result.slot);
            if (ranked == nullptr || event.standings.size() == max_players) continue;
            const Seat& seat = ranked->seat;
            event.standings.push_back(
                {result, seat.name, seat.join_id, seat.subject, ranked->team, seat.bot});
        }
        tell_results(event);
    }
    if (journal_) journal_->on_event(event);
    if (context_.observer != nullptr) context_.observer->on_event(std::move(event));
}

}  // namespace tickline
