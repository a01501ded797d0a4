#pragma once

#include <string>
#include <vector>

#include "tickline/games.hpp"

namespace tickline {

// Both go on past a bad file, and return the exit status. A folder stands for the recordings in it.
int verify_files(const std::vector<std::string>& paths, const Games& games);
int describe_files(const std::vector<std::string>& paths, const Games& games);

}  // namespace tickline
