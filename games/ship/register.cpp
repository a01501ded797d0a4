#include "games/ship/register.hpp"

#include "games/ship/game.hpp"

namespace tickline {

static_assert(Predictable<ship::Game> && Validated<ship::Game> && HasBot<ship::Game> &&
              Traced<ship::Game>);

void add_ship(Games& games) {
    games.add<ship::Game>();
}

}  // namespace tickline
