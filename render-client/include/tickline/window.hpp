#pragma once

#include "tickline/games.hpp"

namespace tickline {

// The whole of tickline-client, flags included. It draws any game, and predicts those in `games`.
// Returns the exit status.
int run_window(const Games& games, int argc, const char* const* argv);

}  // namespace tickline
