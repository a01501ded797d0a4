#include "base/paths/resources.hpp"

#include <cstdlib>
#include <stdexcept>

namespace tickline {

std::string from_environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path resource_dir() {
    const auto program = std::filesystem::canonical("/proc/self/exe");
    return program.parent_path().parent_path() / "share" / "tickline";
}

std::filesystem::path default_data_dir() {
    // The XDG specification says to ignore a relative path.
    if (const std::filesystem::path state = from_environment("XDG_STATE_HOME");
        state.is_absolute()) {
        return state / "tickline";
    }
    if (const std::filesystem::path home = from_environment("HOME"); home.is_absolute()) {
        return home / ".local" / "state" / "tickline";
    }
    throw std::runtime_error("neither XDG_STATE_HOME nor HOME is set: name a folder with --data");
}

}  // namespace tickline
