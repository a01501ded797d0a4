#include "base/paths/resources.hpp"

#ifdef _WIN32
#include <windows.h>
#endif

#include <cstdlib>
#include <stdexcept>

namespace tickline {
namespace {

// The XDG specification says to ignore a relative path.
std::filesystem::path user_dir(const char* variable, const char* in_home, const char* in_windows) {
    using std::filesystem::path;
    if (const path chosen = from_environment(variable); chosen.is_absolute()) {
        return chosen / "tickline";
    }
    if (const path local = from_environment("LOCALAPPDATA"); local.has_root_name()) {
        return local / "tickline" / in_windows;
    }
    if (const path home = from_environment("HOME"); home.is_absolute()) {
        return home / in_home / "tickline";
    }
    return {};
}

}  // namespace

std::string from_environment(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

std::filesystem::path resource_dir() {
#ifdef _WIN32
    std::wstring program(UNICODE_STRING_MAX_CHARS, L'\0');
    program.resize(GetModuleFileNameW(nullptr, program.data(), UNICODE_STRING_MAX_CHARS));
    return std::filesystem::path{program}.parent_path();
#else
    const auto program = std::filesystem::canonical("/proc/self/exe");
    return program.parent_path().parent_path() / "share" / "tickline";
#endif
}

std::filesystem::path default_data_dir() {
    if (auto dir = user_dir("XDG_STATE_HOME", ".local/state", "state"); !dir.empty()) return dir;
    throw std::runtime_error("neither XDG_STATE_HOME nor HOME is set: name a folder with --data");
}

std::filesystem::path default_cache_dir() {
    if (auto dir = user_dir("XDG_CACHE_HOME", ".cache", "cache"); !dir.empty()) return dir;
    throw std::runtime_error("neither XDG_CACHE_HOME nor HOME is set");
}

}  // namespace tickline
