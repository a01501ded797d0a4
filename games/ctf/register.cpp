#include "games/ctf/register.hpp"

#include "games/ctf/game.hpp"

namespace tickline {

void add_ctf(Games& games) {
    games.add<ctf::Game>();
}

}  // namespace tickline
