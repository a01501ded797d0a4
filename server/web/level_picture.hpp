#pragma once

#include <string>

#include "tickline/detail/simulation.hpp"

namespace tickline {

// What anybody may see of a level as its first player arrives, for the page to draw: the size of a
// Welcome in four bytes, the Welcome with only a stage, and a FullSnapshot. Throws what the game
// throws.
std::string level_picture(const Level& level);

}  // namespace tickline
