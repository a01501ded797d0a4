// A server whose game can be made to hang.

#include "tests/journal_rig/drift.hpp"
#include "tickline/commands.hpp"

int main(int argc, char** argv) {
    return tickline::run_commands(tickline::test::drift_games(), argc, argv);
}
