#pragma once

#include "base/cli/command.hpp"
#include "tickline/games.hpp"

namespace tickline {

Command serve_command(const Games& games);

}  // namespace tickline
