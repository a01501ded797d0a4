// A later release of the ship game, for the page's tests. It keeps the old rules beside new ones,
// whose step traps in a browser when fire is held.

#include "games/ship/game.hpp"
#include "games/ship/register.hpp"
#include "tickline/program.hpp"

namespace tickline {
namespace {

struct BrittleShip : ship::Game {
    static constexpr std::uint32_t rules_version = ship::Game::rules_version + 1;

    static void step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                     Events& events) {
#ifdef __wasm__
        for (const PlayerInput& player : inputs) {
            if (player.input.held(ship::Button::fire)) __builtin_trap();
        }
#endif
        ship::Game::step(world, level, inputs, events);
    }
};

}  // namespace

Games program_games() {
    Games games;
    add_ship(games);
    games.add<BrittleShip>();
    return games;
}

}  // namespace tickline
