#pragma once

#include <filesystem>
#include <optional>

namespace tickline {

// The cores' worth of CPU time that the process's control groups, v1 or v2, allow it: the least of
// its own group and those above. /proc and the mounts are looked for under `root`.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");

// The cores that the process may run on, or its quota if that is less.
double usable_cores();

}  // namespace tickline
