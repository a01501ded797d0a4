#pragma once

#include "base/cli/command.hpp"

namespace tickline {

class Games;

Command load_command(const Games& games);
Command merge_command();  // Adds up the reports of several generators.

}  // namespace tickline
