#pragma once

#include "base/cli/command.hpp"

namespace tickline {

Command admin_command();
Command token_command();

}  // namespace tickline
