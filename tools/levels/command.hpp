#pragma once

// The commands for level authors. `games` has to outlive them.

#include "base/cli/command.hpp"
#include "tickline/games.hpp"

namespace tickline {

Command sim_command(const Games& games);
Command check_command(const Games& games);

}  // namespace tickline
