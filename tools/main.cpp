#ifdef HAS_platformer
#include "sim/platformer/register.hpp"
#endif
#ifdef HAS_ship
#include "sim/ship/register.hpp"
#endif
#include "tickline/commands.hpp"

int main(int argc, char** argv) {
    tickline::Games games;
#ifdef HAS_platformer
    tickline::add_platformer(games);
#endif
#ifdef HAS_ship
    tickline::add_ship(games);
#endif
    return tickline::run_commands(games, argc, argv);
}
