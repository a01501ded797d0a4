#include "game.hpp"

namespace game {

Level Game::read_level(LevelReader& in) {
    Level level;
    level.speed = in.number("speed", 110, {10, 600});
    for (LevelReader& spot : in.tables("spots", 64)) {
        level.spots.push_back(
            {spot.required_number("x", {0, field.x}), spot.required_number("y", {0, field.y})});
    }
    in.require(level.spots.size() >= 2, "spots", "needs two or more places for the gem");
    return level;
}

// A room is made with settings such as "goal=5, fill=0".
void Game::configure(World& world, const Level&, LevelReader& settings) {
    world.round.goal = settings.integer("goal", 10, {1, 99});
    world.fill = static_cast<std::uint8_t>(settings.integer("fill", 3, {0, seat_count}));
}

}  // namespace game
