#include <tickline/program.hpp>

#include "sumo.hpp"

tickline::Games tickline::program_games() {
    return Games{}.add<sumo::Game>();
}
