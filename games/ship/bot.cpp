// A pilot that lines up with the nearest enemy, ducks shots and mixes taps with charged shots.

#include <algorithm>
#include <cmath>

#include "games/ship/looks.hpp"
#include "games/ship/rules.hpp"

namespace tickline::ship {
namespace {

// What Bot::memory holds.
enum Memory : std::uint8_t { wander_ticks, home_x, home_y, trigger_ticks };

constexpr float close_enough = 24;
constexpr float lane_reach = 200;  // Enemies farther above or below are left to others.
constexpr Size danger_zone{330, 70};

std::int32_t draw_between(Random& random, std::uint32_t min, std::uint32_t max) {
    return static_cast<std::int32_t>(min + random.below(max - min + 1));
}

Point wander(Bot& bot) {
    if (--bot.memory[wander_ticks] <= 0) {
        bot.memory[wander_ticks] = draw_between(bot.random, 60, 180);
        bot.memory[home_x] = draw_between(bot.random, 120, 800);
        bot.memory[home_y] = draw_between(bot.random, 100, 980);
    }
    return {static_cast<float>(bot.memory[home_x]), static_cast<float>(bot.memory[home_y])};
}

// Holds for a tap or a whole charge, then lets go for a tick.
bool pull_trigger(Bot& bot) {
    if (bot.memory[trigger_ticks] <= 0) {
        bot.memory[trigger_ticks] = bot.random.below(3) == 0 ? 20 : 48;
    }
    return --bot.memory[trigger_ticks] > 0;
}

std::span<const Entity> with_ids(const Scene& scene, EntityId first, EntityId end) {
    return {std::ranges::lower_bound(scene.entities, first, {}, &Entity::id),
            std::ranges::lower_bound(scene.entities, end, {}, &Entity::id)};
}

// Measured from the bot's own home, so that a crowd spreads over the enemies.
Point line_up(const Scene& scene, Point home) {
    const Entity* prey = nullptr;
    for (const Entity& enemy : with_ids(scene, first_enemy_id, first_enemy_shot_id)) {
        if (enemy.position.x < home.x || std::abs(enemy.position.y - home.y) > lane_reach) continue;
        if (prey == nullptr ||
            distance_squared(enemy.position, home) < distance_squared(prey->position, home)) {
            prey = &enemy;
        }
    }
    return {home.x, prey != nullptr ? prey->position.y : home.y};
}

Point dodge(const Scene& scene, Point from, Point goal) {
    for (const Entity& shot : with_ids(scene, first_enemy_shot_id, first_explosion_id)) {
        const float ahead = shot.position.x - from.x;
        const float below = shot.position.y - from.y;
        if (ahead < -ship_hitbox.width / 2 || ahead > danger_zone.width) continue;
        if (std::abs(below) > danger_zone.height) continue;
        return {from.x, below > 0 ? 0 : playfield.height};
    }
    return goal;
}

}  // namespace

Input Game::play(Bot& bot, const Scene& scene, Slot self) {
    const PlayerView* player = scene.player(self);
    const Entity* ship = player != nullptr ? scene.entity(player->entity) : nullptr;
    if (ship == nullptr) return {};

    const Point from = ship->position;
    const Point goal = dodge(scene, from, line_up(scene, wander(bot)));
    Input input;
    if (goal.x < from.x - close_enough) input.hold(Button::left);
    if (goal.x > from.x + close_enough) input.hold(Button::right);
    if (goal.y < from.y - close_enough) input.hold(Button::up);
    if (goal.y > from.y + close_enough) input.hold(Button::down);
    if (pull_trigger(bot)) input.hold(Button::fire);
    return input;
}

}  // namespace tickline::ship
