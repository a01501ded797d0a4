#pragma once

// The commands for level authors. `games` has to outlive them.

#include "tickline/games.hpp"
#include "tools/cli/command.hpp"

namespace tickline {

Command sim_command(const Games& games);
Command check_command(const Games& games);

}  // namespace tickline
