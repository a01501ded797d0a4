#include "games/platformer/register.hpp"
#include "games/ship/register.hpp"
#include "tickline/commands.hpp"

int main(int argc, char** argv) {
    tickline::Games games;
    tickline::add_platformer(games);
    tickline::add_ship(games);
    return tickline::run_commands(games, argc, argv);
}
