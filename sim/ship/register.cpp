#include "sim/ship/register.hpp"

#include "sim/ship/game.hpp"

namespace tickline {

static_assert(Predictable<ship::Game> && Validated<ship::Game> && HasBot<ship::Game> &&
              Traced<ship::Game>);

void add_ship(Games& games) {
    games.add<ship::Game>();
}

}  // namespace tickline
