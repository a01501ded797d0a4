// What an operator, recovery or a move does to a thread's rooms.

#include <stdexcept>

#include "server/rooms/room_service.hpp"

namespace tickline {

std::vector<std::string> RoomService::room_names() const {
    std::vector<std::string> names;
    names.reserve(rooms_.size());
    for (const auto& [key, room] : rooms_) names.push_back(room->spec().name);
    return names;
}

const Room* RoomService::room(std::string_view name) const {
    return find(name);
}

std::optional<RoomInfo> RoomService::inspect(std::string_view room) const {
    const Room* found = find(room);
    if (found == nullptr) return std::nullopt;
    RoomInfo info{.spec = found->spec(),
                  .level_name = found->level_name(),
                  .game = &found->world().level().game(),
                  .tick = found->newest_tick(),
                  .rounds = found->rounds(),
                  .spectators = found->spectators(),
                  .players = {},
                  .stored = found->stored(),
                  .party = found->party()};
    info.spec.player_limit = static_cast<std::uint16_t>(
        std::min<std::size_t>(info.spec.player_limit, found->seats().count));
    for (const auto& player : found->players()) {
        if (player->presence == Presence::leaving) continue;
        const Seat& seat = player->seat;
        const Ip ip = player->session != nullptr ? player->session->link->peer().ip : player->ip;
        info.players.push_back({seat.slot, seat.name, seat.join_id,
                                player->session != nullptr || seat.bot, player->score, seat.subject,
                                ip != Ip{} ? std::optional{ip} : std::nullopt, player->team,
                                seat.bot});
    }
    return info;
}

// A frozen room may already belong to another server, so nothing here may change it.
bool RoomService::close_room(std::string_view room, std::string text) {
    HostedRoom* found = find(room);
    if (found == nullptr || found->frozen) return false;
    end_room(*found, RoomEnd::closed, {wire::CloseReason::room_closed, std::move(text)});
    return true;
}

bool RoomService::kick(std::string_view room, Slot slot, std::string text) {
    HostedRoom* found = find(room);
    Player* player = found != nullptr && !found->frozen ? found->player(slot) : nullptr;
    if (player == nullptr || player->presence == Presence::leaving) return false;
    found->dismiss(*player, {wire::CloseReason::kicked, std::move(text)});
    return true;
}

void RoomService::drain(Time deadline, std::optional<Redirect> successor) {
    drain_deadline_ = deadline;
    successor_ = std::move(successor);
}

void RoomService::cancel_drain() {
    drain_deadline_.reset();
    successor_.reset();
}

void RoomService::set_bans(std::shared_ptr<const Bans> bans, Time now) {
    bans_ = std::move(bans);
    const auto judge = [&](std::string_view subject, const Ip& ip) -> std::optional<CloseNotice> {
        const Bans::Term* ban = bans_->find(settings_.check_token ? subject : "", ip, now);
        if (ban == nullptr) return std::nullopt;
        return CloseNotice{wire::CloseReason::kicked, ban->reason};
    };
    for (const auto& [key, room] : rooms_) {
        if (!room->frozen) room->dismiss_if(judge);
    }
}

void RoomService::adopt(const RoomImage& image, Time now, std::shared_ptr<Tenure> tenure) {
    if (stopped_) throw std::runtime_error("the server is stopping");
    if (const Room* other = find(image.spec.name);
        other != nullptr && other->spec().name == image.spec.name) {
        throw std::runtime_error("the room's name is taken");
    }
    open_room(image, Claim{occupancy_->rooms}, std::move(tenure), now)
        .report(RoomEvent::Kind::room_adopted, image.level_name);
    unreserve(image.spec.name, now);
}

std::optional<RoomImage> RoomService::freeze(std::string_view room, Time now) {
    HostedRoom* found = find(room);
    if (found == nullptr || found->frozen || stands_still(*found, now)) return std::nullopt;
    // One step ahead of its time takes in whoever is joining or leaving.
    if (!found->settled() && !run_tick(*found, now)) return std::nullopt;
    found->frozen = true;
    return found->image();
}

void RoomService::thaw(std::string_view room, Time now) {
    if (HostedRoom* found = find(room)) found->frozen = false;
    retry_waiting_joins(!refresh_levels_, now);
}

std::optional<CloseNotice> RoomService::reserve(const std::string& room, std::size_t players) {
    if (auto refusal = check_new_room(room)) return refusal;
    Reservation reservation{Claim{occupancy_->reserved_rooms}, placement_->hold(room)};
    if (occupancy_->rooms + occupancy_->reserved_rooms > settings_.max_rooms ||
        occupancy_->clients + players > settings_.max_clients) {
        return server_is_full();
    }
    reserved_.emplace(name_key(room), std::move(reservation));
    return std::nullopt;
}

void RoomService::unreserve(std::string_view room, Time now) {
    reserved_.erase(name_key(room));
    retry_waiting_joins(!refresh_levels_, now);
}

}  // namespace tickline
