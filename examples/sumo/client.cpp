#include <tickline/window.hpp>

#include "sumo.hpp"

int main(int argc, char** argv) {
    return tickline::run_window(tickline::Games{}.add<sumo::Game>(), argc, argv);
}
