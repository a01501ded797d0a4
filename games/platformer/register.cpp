#include "games/platformer/register.hpp"

#include "games/platformer/game.hpp"
#include "tickline/games.hpp"

namespace tickline {

static_assert(Predictable<platformer::Game> && Validated<platformer::Game> &&
              Chained<platformer::Game> && HasBot<platformer::Game> && Traced<platformer::Game>);

void add_platformer(Games& games) {
    games.add<platformer::Game>();
}

}  // namespace tickline
