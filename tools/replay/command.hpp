#pragma once

#include "tickline/games.hpp"
#include "tools/cli/command.hpp"

namespace tickline {

Command replay_command(const Games& games);

}  // namespace tickline
