#pragma once

#include <filesystem>

namespace tickline {

// Empty if the variable is not set.
std::string from_environment(const char* name);

// Holds levels/, assets/ and web/. It is ../share/tickline, seen from the running program.
std::filesystem::path resource_dir();

// The server's default data folder: tickline in the XDG state folder. Throws if there is no home.
std::filesystem::path default_data_dir();

}  // namespace tickline
