#include <iostream>
#include <tickline/program.hpp>
#include <tickline/testing.hpp>

int main() {
    const auto fault = tickline::check_determinism(tickline::program_games(), "levels/ring.toml");
    if (fault) std::cerr << fault->message << '\n';
    return fault ? 1 : 0;
}
