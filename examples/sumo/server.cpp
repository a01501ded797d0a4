#include <tickline/commands.hpp>

#include "sumo.hpp"

int main(int argc, char** argv) {
    return tickline::run_commands(tickline::Games{}.add<sumo::Game>(), argc, argv);
}
