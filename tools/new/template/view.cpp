// Prediction. A client steps its own player without waiting for the server, and for that it needs
// all that the player's step reads. `./dev test` finds what is missing here.

#include "game.hpp"

namespace game {

void Game::save_view(const World& world, const Level&, Slot slot, StateWriter& out) {
    out(world.round, world.players.at(slot));
}

void Game::load_view(World& world, const Level&, Slot slot, StateReader& in) {
    in(world.round, world.players.at(slot));
}

}  // namespace game
