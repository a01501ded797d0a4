#pragma once

#include "base/cli/command.hpp"
#include "tickline/games.hpp"

namespace tickline {

// Writes template/ as a game of the user's own. `games` has to outlive the command.
Command new_command(const Games& games);

}  // namespace tickline
