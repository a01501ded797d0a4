#pragma once

#include "tickline/games.hpp"

namespace tickline {

void add_ctf(Games& games);

}  // namespace tickline
