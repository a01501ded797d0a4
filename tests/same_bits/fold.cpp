// Prints a level of ctf with its map folded in, as a server hands it to clients, so that the other
// architectures need no importer.

#include <iostream>

#include "games/ctf/register.hpp"
#include "sim/import/load_file.hpp"

int main(int count, char** words) {
    tickline::Games games;
    add_ctf(games);
    const auto level = count == 2 ? load_level_file(games, words[1]).level : nullptr;
    if (!level) {
        std::cerr << "usage: fold LEVEL, which has to load\n";
        return 1;
    }
    std::cout << level->text();
}
