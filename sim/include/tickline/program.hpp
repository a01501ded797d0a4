#pragma once

#include "tickline/games.hpp"

namespace tickline {

// Your sources define this, and tickline_add_game() in CMake makes every program of what it
// returns.
Games program_games();

}  // namespace tickline
