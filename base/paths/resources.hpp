#pragma once

#include <filesystem>

namespace tickline {

// Empty if the variable is not set.
std::string from_environment(const char* name);

// Holds levels/, assets/ and web/. It is ../share/tickline, seen from the running program, and on
// Windows the program's own folder.
std::filesystem::path resource_dir();

// For what has to last: tickline in the XDG state folder, or in LOCALAPPDATA on Windows. Throws if
// there is no home.
std::filesystem::path default_data_dir();

// The same for what can be fetched again, in the XDG cache folder.
std::filesystem::path default_cache_dir();

}  // namespace tickline
