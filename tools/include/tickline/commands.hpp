#pragma once

#include "tickline/games.hpp"

namespace tickline {

// The whole `tickline` program for these games: serve, load, sim, check, replay, admin and token.
// Returns the exit status.
int run_commands(const Games& games, int argc, const char* const* argv);

}  // namespace tickline
