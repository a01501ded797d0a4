#include "games/ctf/register.hpp"
#include "games/platformer/register.hpp"
#include "games/ship/register.hpp"
#include "tickline/program.hpp"

tickline::Games tickline::program_games() {
    Games games;
    add_platformer(games);
    add_ship(games);
    add_ctf(games);
    return games;
}
