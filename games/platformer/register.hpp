#pragma once

namespace tickline {

class Games;

// Games::add for the platformer, without compiling its adapters again.
void add_platformer(Games& games);

}  // namespace tickline
