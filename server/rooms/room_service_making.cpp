// How a room comes to be.

#include "base/plain_text.hpp"
#include "server/rooms/room_service.hpp"
#include "server/rooms/secrets.hpp"
#include "sim/level/settings.hpp"

namespace tickline {
namespace {

using Reason = wire::CloseReason;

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

std::optional<CloseNotice> RoomService::check_new_room(std::string_view name, bool replaces) const {
    if (stopped_) return stopped_;
    if (auto fault = fault_in_name("room name", name, room_name_limit)) {
        return fault_of("room", Reason::bad_request, *fault);
    }
    const std::string key = name_key(name);
    if (key.empty()) return CloseNotice{Reason::bad_request, "The room needs a name."};
    if ((rooms_.contains(key) && !replaces) || reserved_.contains(key)) {
        return CloseNotice{Reason::room_exists, "A room of that name exists already."};
    }
    if (draining()) return CloseNotice{Reason::draining, "The server is not taking new rooms."};
    if (overloaded()) return server_is_full();
    return std::nullopt;
}

// At the limit, a room whose players have long been away makes way: one of this thread's at once,
// or else one of another's at its next tick.
std::optional<Claim> RoomService::claim_room() {
    Claim claim{occupancy_->rooms};
    if (claim.within(settings_.max_rooms)) return claim;
    if (!claim.within(settings_.max_rooms + occupancy_->abandoned_rooms)) return std::nullopt;
    for (const auto& [key, room] : rooms_) {
        if (makes_way(*room)) break;
    }
    return claim;
}

// True if the room has ended.
bool RoomService::makes_way(HostedRoom& room) {
    if (!room.is_spare()) {
        room.abandoned_claim.reset();
        return false;
    }
    if (!room.abandoned_claim) room.abandoned_claim.emplace(occupancy_->abandoned_rooms);
    if (occupancy_->rooms <= settings_.max_rooms) return false;
    end_room(room, RoomEnd::closed, {Reason::room_closed, "No player is in the room."});
    return true;
}

// Before anyone joins. False if another thread has just taken the room's place, which ends it.
bool RoomService::is_reclaimed(HostedRoom& room) {
    if (!std::exchange(room.abandoned_claim, std::nullopt)) return true;
    return occupancy_->rooms <= settings_.max_rooms + occupancy_->abandoned_rooms ||
           !makes_way(room);
}

std::optional<CloseNotice> RoomService::create_room(const RoomOrder& order, Time now) {
    // Only the operator gets here while a room of the name is kept empty.
    HostedRoom* kept = find(order.name);
    if (kept != nullptr && (!kept->empty_since || !kept->players().empty() || kept->frozen))
        kept = nullptr;
    if (locate_) kept = nullptr;  // Its name's record is for that room alone.
    if (auto refusal = check_new_room(order.name, kept != nullptr)) return refusal;
    if (locate_ && (!order.tenure || !order.tenure->is_unused(now))) {
        return CloseNotice{Reason::server_full, "The cluster has not granted the room. Try again."};
    }
    if (auto refusal = check_storage(now)) return refusal;
    const LevelSet& levels = *context_.levels;
    RoomImage image;
    image.level_name = order.level.empty() ? levels.default_name : order.level;
    image.level = levels.find(image.level_name);
    if (!image.level) {
        return fault_of("level", Reason::no_such_level,
                        "The server has no such level. It has " + some_names_of(levels) + ".");
    }
    image.tick = settings_.first_tick;
    image.spec = {.name = tidy_name(order.name),
                  .id = order.tenure ? order.tenure->room_id : draw<std::uint64_t>(entropy_),
                  .seed = draw<std::uint32_t>(entropy_),
                  .player_limit = order.player_limit != 0
                                      ? std::min(order.player_limit, settings_.player_limit)
                                      : settings_.player_limit,
                  .listed = order.listed,
                  .settings = order.settings};
    if (!order.password.empty()) image.spec.password = make_verifier(order.password, entropy_);
    if (order.gather) image.party = {.hosted = true, .starts_at = gathering_start};
    if (auto refusal = start_world(image)) return refusal;

    if (kept != nullptr)
        end_room(*kept, RoomEnd::closed, {Reason::room_closed, "No player is in the room."});
    std::optional<Claim> claim = claim_room();
    if (!claim) {
        return CloseNotice{Reason::server_full, "The server is full: it cannot hold another room."};
    }
    if (order.tenure) order.tenure->used = true;
    try {
        open_room(image, *std::move(claim), order.tenure, now)
            .report(RoomEvent::Kind::room_opened, image.level_name);
    } catch (const std::exception& error) {
        context_.stats.failed_rooms.add();
        return game_failure(error);
    }
    return std::nullopt;
}

std::optional<CloseNotice> RoomService::start_world(RoomImage& image) try {
    const Running running{on_running_, image.spec};
    const std::unique_ptr<Simulation> world = image.level->start(image.spec.seed);
    if (std::string fault = apply_settings(*world, image.spec.settings); !fault.empty()) {
        return fault_of("settings", Reason::bad_request, std::move(fault));
    }
    StateWriter saved;
    world->save(saved);
    image.world.assign(saved.bytes().begin(), saved.bytes().end());
    return std::nullopt;
} catch (const std::exception& error) {
    context_.stats.failed_rooms.add();
    return game_failure(error);
}

CloseNotice RoomService::game_failure(const std::exception& error) {
    return {Reason::room_closed,
            "The game has failed: " + printable(error.what(), max_shown_text_bytes)};
}

}  // namespace tickline
