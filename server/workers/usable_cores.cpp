#include "server/workers/usable_cores.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <sstream>
#include <string>

namespace tickline {
namespace {

namespace fs = std::filesystem;

bool lists_cpu(const std::string& controllers) {
    return (',' + controllers + ',').find(",cpu,") != std::string::npos;
}

// Lines are ID:CONTROLLERS:PATH, and that of v2 names no controller.
std::optional<fs::path> own_group(const fs::path& root, bool v2) {
    std::ifstream groups{root / "proc/self/cgroup"};
    for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                            std::getline(groups, controllers, ':') &&
                                            std::getline(groups, path);) {
        if (v2 ? controllers.empty() : lists_cpu(controllers)) return path;
    }
    return std::nullopt;
}

// No limit is "max" in v2 and -1 in v1.
std::optional<double> quota_of_group(const fs::path& folder, bool v2) {
    double quota = 0;
    double period = 0;
    if (v2) {
        std::ifstream{folder / "cpu.max"} >> quota >> period;
    } else {
        std::ifstream{folder / "cpu.cfs_quota_us"} >> quota;
        std::ifstream{folder / "cpu.cfs_period_us"} >> period;
    }
    return quota > 0 && period > 0 ? std::optional{quota / period} : std::nullopt;
}

}  // namespace

std::optional<double> cpu_quota(const fs::path& root) {
    std::optional<double> least;
    std::ifstream mounts{root / "proc/self/mountinfo"};
    // ID PARENT DEVICE TOP MOUNT-POINT OPTIONS... - TYPE SOURCE CONTROLLERS
    for (std::string line; std::getline(mounts, line);) {
        std::istringstream words{line};
        std::string skipped, top, mount_point, type, controllers;
        words >> skipped >> skipped >> skipped >> top >> mount_point;
        while (words >> skipped && skipped != "-") continue;
        words >> type >> skipped >> controllers;
        const bool v2 = type == "cgroup2";
        if (!v2 && !(type == "cgroup" && lists_cpu(controllers))) continue;
        const std::optional<fs::path> group = own_group(root, v2);
        if (!group) continue;

        // A container sees only the part of the tree from its own group down.
        fs::path folder = root / fs::path{mount_point}.relative_path();
        for (const fs::path& step : "." / group->lexically_relative(top)) {
            if (step == "..") break;
            folder /= step;
            const std::optional<double> quota = quota_of_group(folder, v2);
            if (quota && (!least || *quota < *least)) least = quota;
        }
    }
    return least;
}

double usable_cores() {
    std::array<cpu_set_t, 8> allowed{};  // One set has 1,024 cores, and the kernel may know more.
    const bool known = sched_getaffinity(0, sizeof allowed, allowed.data()) == 0;
    const double cores = known ? CPU_COUNT_S(sizeof allowed, allowed.data()) : 1;
    return std::min(cores, cpu_quota().value_or(cores));
}

}  // namespace tickline
