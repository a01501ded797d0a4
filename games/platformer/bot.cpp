// A bot that dashes to and fro, hops, chases nearby coins, shies from danger and climbs a little.

#include <cmath>

#include "games/platformer/game.hpp"

namespace tickline::platformer {
namespace {

constexpr std::uint8_t first_climbing_frame = 16;
constexpr float turning_room = 100;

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

bool prefers_left(Bot& bot, const Scene& scene, Point position) {
    const auto prize = nearest_on_layer(scene, layer::pickup, position, 160);
    if (prize && bot.random.below(3) == 0) return prize->x < 0;
    if (bot.held == Input{} || bot.random.below(3) == 0) return bot.random.below(2) == 0;
    return bot.held.held(Button::left);
}

Input choose_dash(Random& random, bool leftward) {
    Input dash;
    dash.hold(leftward ? Button::left : Button::right);
    if (random.below(3) != 0) dash.hold(Button::run);
    if (random.below(3) == 0) dash.hold(Button::up);
    return dash;
}

// Above 0, `ticks` counts down how long the button is held; below 0, how long it rests.
bool works_jump(Random& random, std::int32_t& ticks, bool threatened) {
    if (ticks > 0) {
        if (--ticks == 0) ticks = -between(random, 20, 70);
    } else if (threatened || ++ticks >= 0) {
        ticks = between(random, 8, 30);
    }
    return ticks > 0;
}

}  // namespace

Input Game::play(Bot& bot, const Scene& scene, Slot self) {
    const PlayerView* view = scene.player(self);
    const Entity* body = view != nullptr ? scene.entity(view->entity) : nullptr;
    if (body == nullptr) return {};
    std::int32_t& dash_ticks = bot.memory[0];
    std::int32_t& jump_ticks = bot.memory[1];

    // A player only nears the side of the view where the camera has met the side of the world.
    const bool leftward = bot.held.held(Button::left);
    const float in_view = body->position.x - view->steady_camera.x;
    const bool cornered = (leftward ? in_view : screen_width - in_view) < turning_room;
    if (cornered || --dash_ticks <= 0) {
        const bool go_left = cornered ? !leftward : prefers_left(bot, scene, body->position);
        bot.held = choose_dash(bot.random, go_left);
        dash_ticks = between(bot.random, 40, 150);
    }

    const bool threatened = nearest_on_layer(scene, layer::danger, body->position, 60).has_value();
    const bool jump = works_jump(bot.random, jump_ticks, threatened);
    const bool climbing = body->frame >= first_climbing_frame;
    Input input = climbing && !jump ? Input{}.hold(Button::up) : bot.held;
    if (jump) input.hold(Button::jump);
    return input;
}

}  // namespace tickline::platformer
