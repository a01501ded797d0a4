#include <iostream>
#include <tickline/testing.hpp>

#include "sumo.hpp"

int main() {
    const auto fault =
        tickline::check_determinism(tickline::Games{}.add<sumo::Game>(), "levels/ring.toml");
    if (fault) std::cerr << fault->message << '\n';
    return fault ? 1 : 0;
}
