#include "game.hpp"

namespace game {

// It sees what a player sees, and is asked 15 times a second. It dawdles, so that it can be beaten.
Input Game::play(Bot& bot, const Scene& scene, Slot self) {
    const Entity* body = scene.entity(self);
    const Entity* target = scene.entity(gem_id);
    const PlayerView* player = scene.player(self);
    if (body == nullptr || target == nullptr || player == nullptr) return {};
    if (bot.random.below(4) != 0) return bot.held;
    if (bot.random.below(4) == 0) return {};
    if (player->score == boots_price) bot.command = "buy boots";

    const Point way = target->position - body->position;
    Input input;
    if (way.x < -8) input.hold(left);
    if (way.x > 8) input.hold(right);
    if (way.y < -8) input.hold(up);
    if (way.y > 8) input.hold(down);
    return input;
}

}  // namespace game
