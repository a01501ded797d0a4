// A bot that dashes to and fro, hops, chases nearby coins, shies from danger and climbs a little.

#include <cmath>

#include "sim/platformer/game.hpp"

namespace tickline::platformer {
namespace {

constexpr std::uint8_t first_climbing_frame = 16;

// Names for a Bot's memory.
struct Mind {
    std::int32_t& dash_ticks;  // Until it picks a new heading.
    std::int32_t& jump_ticks;  // Above 0 the button is held; below 0 it rests.
    std::int32_t& last_x;
    std::int32_t& stuck_ticks;
};

std::int32_t between(Random& random, std::int32_t low, std::int32_t high) {
    return low + static_cast<std::int32_t>(random.below(static_cast<std::uint32_t>(high - low)));
}

// The offset to the nearest entity of a layer, if one is within reach.
std::optional<Point> nearest_on_layer(const Scene& scene, std::uint8_t layer, Point from,
                                      float reach) {
    std::optional<Point> nearest;
    for (const Entity& entity : scene.entities) {
        if (entity.layer != layer) continue;
        const Point offset{entity.position.x - from.x, entity.position.y - from.y};
        const float distance = std::abs(offset.x) + std::abs(offset.y);
        if (distance >= reach) continue;
        reach = distance;
        nearest = offset;
    }
    return nearest;
}

Input choose_dash(Bot& bot, const Scene& scene, Point position, bool stuck) {
    bool leftward = bot.held.held(Button::left);
    const auto prize = nearest_on_layer(scene, layer::pickup, position, 160);
    if (stuck) {
        leftward = !leftward;
    } else if (prize && bot.random.below(3) == 0) {
        leftward = prize->x < 0;
    } else if (bot.held == Input{} || bot.random.below(3) == 0) {
        leftward = bot.random.below(2) == 0;
    }
    Input dash;
    dash.hold(leftward ? Button::left : Button::right);
    if (bot.random.below(4) != 0) dash.hold(Button::run);
    if (bot.random.below(4) == 0) dash.hold(Button::up);
    return dash;
}

bool works_jump(Bot& bot, const Mind& mind, bool threatened) {
    if (mind.jump_ticks > 0) {
        if (--mind.jump_ticks == 0) mind.jump_ticks = -between(bot.random, 12, 50);
    } else if (threatened || ++mind.jump_ticks >= 0) {
        mind.jump_ticks = between(bot.random, 8, 30);
    }
    return mind.jump_ticks > 0;
}

}  // namespace

Input Game::play(Bot& bot, const Scene& scene, Slot self) {
    const PlayerView* view = scene.player(self);
    const Entity* body = view != nullptr ? scene.entity(view->entity) : nullptr;
    const Point position = body != nullptr ? body->position : Point{};
    const bool climbing = body != nullptr && body->frame >= first_climbing_frame;
    const Mind mind{bot.memory[0], bot.memory[1], bot.memory[2], bot.memory[3]};

    // Half a second, so that a scene that arrives late does not make it turn round twice.
    mind.stuck_ticks = whole(position.x) == mind.last_x && !climbing ? mind.stuck_ticks + 1 : 0;
    mind.last_x = whole(position.x);
    const bool stuck = mind.stuck_ticks > ticks_per_second / 2;
    if (stuck || --mind.dash_ticks <= 0) {
        bot.held = choose_dash(bot, scene, position, stuck);
        mind.dash_ticks = between(bot.random, 40, 150);
        mind.stuck_ticks = 0;
    }

    const bool threatened = nearest_on_layer(scene, layer::danger, position, 60).has_value();
    const bool jump = works_jump(bot, mind, threatened);
    Input input = climbing && !jump ? Input{}.hold(Button::up) : bot.held;
    if (jump) input.hold(Button::jump);
    return input;
}

}  // namespace tickline::platformer
