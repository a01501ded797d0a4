// A room that has a host: gathering, and what the host may do.

#include <algorithm>

#include "server/rooms/room.hpp"

namespace tickline {
namespace {

constexpr Tick host_grace_ticks = 10 * ticks_per_second;  // A reload must not cost the role.
constexpr std::size_t max_removed = 64;

}  // namespace

void Room::receive(Session& session, const wire::PartyRequest& request, Time now) {
    using Action = wire::PartyAction;
    Player* const player = session.player;
    std::string refusal;
    if (!party_.hosted) {
        refusal = "This room has no host, and waits for nobody.";
    } else if (player == nullptr) {
        refusal = "Take a seat first.";
    } else if (request.action() == Action::ready || request.action() == Action::not_ready) {
        const bool ready = request.action() == Action::ready && party_.gathers();
        if (std::exchange(player->ready, ready) != ready)
            roster_changes_.push_back(player->seat.slot);
    } else if (player->seat.join_id != party_.host) {
        refusal = "Only the host can do that.";
    } else if (!session.request_pace.take(now, 1, 5)) {
        refusal = "Wait a moment, and ask again.";
    } else {
        refusal = obey_host(request);
    }
    if (!refusal.empty()) send_notice(*session.link, std::move(refusal));
}

// These three return why not.
std::string Room::obey_host(const wire::PartyRequest& request) {
    using Action = wire::PartyAction;
    switch (request.action()) {
        case Action::start:
            if (!restart_on_)
                restart_on_ = party_.next_level.empty() ? level_name_ : party_.next_level;
            restart_starts_ = true;
            return {};
        case Action::pick_level:
            return pick_level(view_of(request.name()));
        case Action::remove:
            return remove(view_of(request.name()));
        case Action::chat_on:
        case Action::chat_off:
            party_.chat_off = request.action() == Action::chat_off;
            return {};
        default:
            return "This server does not know that request.";
    }
}

std::string Room::pick_level(std::string_view name) {
    if (!name.empty() && !context_.levels->find(name)) return "The server has no such level.";
    if (!party_.gathers()) {
        party_.next_level = name;
    } else if (!name.empty() && name != level_name_) {
        restart_on_ = name;
    }
    return {};
}

// Without a token, all that tells who comes back is the address, and where friends share that, the
// name.
std::string Room::remove(std::string_view name) {
    const auto found = std::ranges::find(players_, name_key(name), &Player::name_key);
    if (found == players_.end()) return "Nobody of that name is playing.";
    Player& player = **found;
    if (player.seat.bot) return "A bot leaves when a person needs its seat.";
    if (player.seat.join_id == party_.host) return "You cannot remove yourself.";

    const bool shares_address = std::ranges::count(players_, player.ip, &Player::ip) > 1;
    if (removed_.size() == max_removed) removed_.erase(removed_.begin());
    Removed& removed = removed_.emplace_back(Removed{player.seat.subject, player.ip, {}});
    if (shares_address) {
        removed.name_keys = {player.name_key, player.asked_key.value_or(player.name_key)};
    }
    dismiss(player, {wire::CloseReason::kicked, "The host has removed you."});
    return {};
}

bool Room::has_removed(const Session& session) const {
    const JoinRequest& request = session.request;
    return std::ranges::any_of(removed_, [&](const Removed& removed) {
        if (!removed.subject.empty()) return removed.subject == request.subject;
        return removed.ip == session.link->peer().ip &&
               (removed.name_keys.empty() ||
                std::ranges::count(removed.name_keys, name_key(request.name)) > 0);
    });
}

void Room::tend_party() {
    pass_on_host_role();
    if (party_.gathers() && !restart_on_) {
        const auto is_here = [](const auto& player) { return player->session != nullptr; };
        const auto is_awaited = [&](const auto& player) {
            return is_here(player) && !player->ready;
        };
        // Alone, the host is still waiting for friends.
        if (std::ranges::count_if(players_, is_here) > 1 &&
            std::ranges::none_of(players_, is_awaited)) {
            restart_on_ = level_name_;
            restart_starts_ = true;
        }
    }
    if (party_ == told_party_) return;
    told_party_ = party_;
    if (journal_) journal_->on_party(party_);
    announce_roster();
    for (const Session* session : audience_) send_party(*session);
}

// To whoever has been here longest, so also back to a host whose phone was busy with the
// invitation.
void Room::pass_on_host_role() {
    const Player* host = nullptr;
    const Player* heir = nullptr;
    for (const auto& player : players_) {
        if (player->seat.join_id == party_.host) host = player.get();
        if (player->session != nullptr &&
            (heir == nullptr || player->seated_at < heir->seated_at)) {
            heir = player.get();
        }
    }
    const bool stays = host != nullptr && !host->has_quit &&
                       (host->session != nullptr || age_ - host->absent_since <= host_grace_ticks);
    if (heir == nullptr || (stays && heir->seated_at >= host->seated_at)) return;
    if (host != nullptr) roster_changes_.push_back(host->seat.slot);
    roster_changes_.push_back(heir->seat.slot);
    party_.host = heir->seat.join_id;
}

void Room::send_party(const Session& session) const {
    wire::PartyStateT state;
    state.chat_off = party_.chat_off;
    state.next_level = party_.next_level;
    if (session.player != nullptr && session.player->seat.join_id == party_.host) {
        for (const auto& [name, level] : context_.levels->levels) state.levels.push_back(name);
    }
    session.link->send_reliable(encode_message(state));
}

}  // namespace tickline
