#include <tickline/program.hpp>
#include <tickline/window.hpp>

int main(int argc, char** argv) {
    return tickline::run_window(tickline::program_games(), argc, argv);
}
