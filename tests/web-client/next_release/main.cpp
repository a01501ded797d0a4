#include "tickline/commands.hpp"
#include "tickline/program.hpp"

int main(int argc, char** argv) {
    return tickline::run_commands(tickline::program_games(), argc, argv);
}
