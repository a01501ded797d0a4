// The bots in a room's empty seats. Their inputs are recorded as anyone's are, so what they
// remember is no part of the world.

#include <algorithm>

#include "server/rooms/room.hpp"
#include "server/rooms/secrets.hpp"

namespace tickline {
namespace {

constexpr Tick ticks_between_thoughts = 4;

bool stays(const std::unique_ptr<Player>& player) {
    return player->presence != Presence::leaving;
}

}  // namespace

Player* Room::last_bot() const {
    const auto found = std::find_if(players_.rbegin(), players_.rend(), [](const auto& player) {
        return player->seat.bot && stays(player);
    });
    return found != players_.rend() ? found->get() : nullptr;
}

void Room::fill_seats() {
    if (bots_ == 0 && !world_->level().game().has_seats) return;
    const bool has_person = std::ranges::any_of(
        players_, [](const auto& player) { return !player->seat.bot && stays(player); });
    const std::size_t wanted = has_person && !party_.gathers() && !restart_on_ ? seats_.bots : 0;
    for (auto staying = static_cast<std::size_t>(std::ranges::count_if(players_, stays));
         staying > wanted && last_bot() != nullptr; --staying) {
        release(*last_bot(), {});
    }
    // One who is leaving still counts: its place may be meant for a newcomer.
    while (players_.size() < wanted) {
        const std::optional<Slot> slot = free_slot();
        if (!slot) return;
        // The id is recorded, so the hash must not give the room's own away.
        StateWriter origin;
        origin(spec_.id, tick_, *slot);
        add_player(
            {.slot = *slot,
             .name = name_for("Bot " + std::to_string(*slot + 1), room_name_limit),
             .join_id = std::bit_cast<std::array<std::uint64_t, 4>>(hash_ticket(origin.bytes()))[0],
             .bot = true});
        roster_changes_.push_back(*slot);
    }
}

void Room::let_bots_think() {
    if (bots_ == 0 || party_.holds(tick_ + 1)) return;
    const Level& level = world_->level();
    for (const auto& player : players_) {
        const Slot slot = player->seat.slot;
        if (!player->bot || (tick_ + slot) % ticks_between_thoughts != 0) continue;
        const Scene& scene = level.game().has_secrets ? share_for({world_->viewpoint(slot)}).scene()
                                                      : context_.scene;
        Bot& bot = *player->bot;
        bot.held = level.play(bot, scene, slot);
        if (bot.command.empty() || !player->commands.empty()) continue;
        player->commands.push_back(printable(std::exchange(bot.command, {}), max_command_bytes));
    }
}

}  // namespace tickline
