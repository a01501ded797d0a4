#include <tickline/program.hpp>

#include "game.hpp"

tickline::Games tickline::program_games() {
    return Games{}.add<game::Game>();
}
