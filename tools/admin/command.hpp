#pragma once

#include "tools/cli/command.hpp"

namespace tickline {

Command admin_command();
Command token_command();

}  // namespace tickline
