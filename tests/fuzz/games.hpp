#pragma once

#include "games/platformer/register.hpp"
#include "games/ship/register.hpp"

namespace tickline {

inline const Games& fuzzed_games() {
    static const Games games = [] {
        Games made;
        add_platformer(made);
        add_ship(made);
        return made;
    }();
    return games;
}

}  // namespace tickline
