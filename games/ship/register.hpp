#pragma once

#include "tickline/games.hpp"

namespace tickline {

void add_ship(Games& games);

}  // namespace tickline
