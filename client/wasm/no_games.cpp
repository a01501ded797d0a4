// With this in place of a game's sources, a module plays any game unpredicted.

#include "tickline/program.hpp"

tickline::Games tickline::program_games() {
    return {};
}
