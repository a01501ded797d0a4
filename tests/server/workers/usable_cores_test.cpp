#include "server/workers/usable_cores.hpp"

#include <sched.h>

#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline::test {
namespace {

std::optional<double> quota_with(std::initializer_list<std::pair<const char*, const char*>> files) {
    const TempDir root;
    for (const auto& [name, text] : files) {
        std::filesystem::create_directories((root / name).parent_path());
        write_file(root / name, text);
    }
    return cpu_quota(root.path());
}

}  // namespace

TEST_CASE("a v2 quota is the least of the process's group and those above it") {
    const auto [own, above, expected] =
        GENERATE(table<const char*, const char*, std::optional<double>>(
            {{"150000 100000\n", "max 100000\n", 1.5},
             {"max 100000\n", "25000 50000\n", 0.5},
             {"400000 100000\n", "200000 100000\n", 2},
             {"max 100000\n", "max 100000\n", std::nullopt},
             {"100000 0\n", "", std::nullopt}}));
    CHECK(quota_with({{"proc/self/cgroup", "0::/games.slice/tickline.service\n"},
                      {"proc/self/mountinfo",
                       "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                       "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw\n"},
                      {"sys/fs/cgroup/games.slice/tickline.service/cpu.max", own},
                      {"sys/fs/cgroup/games.slice/cpu.max", above}}) == expected);
}

TEST_CASE("a v1 quota is found in a container that sees only its own group") {
    const auto [quota, expected] = GENERATE(
        table<const char*, std::optional<double>>({{"250000\n", 2.5}, {"-1\n", std::nullopt}}));
    CHECK(quota_with(
              {{"proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc\n0::/\n"},
               {"proc/self/mountinfo",
                "40 36 0:35 /other /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
                "41 36 0:36 /docker/abc /sys/fs/cgroup/cpu ro - cgroup cgroup rw,cpu,cpuacct\n"},
               {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", quota},
               {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}}) == expected);
}

TEST_CASE("without control groups there is no quota") {
    CHECK_FALSE(quota_with({}));
}

TEST_CASE("who is pinned to a core can use only that") {
    double cores = 0;
    std::thread{[&] {
        cpu_set_t one{};
        CPU_SET(sched_getcpu(), &one);
        if (sched_setaffinity(0, sizeof one, &one) == 0) cores = usable_cores();
    }}.join();
    CHECK(cores == std::min(1.0, cpu_quota().value_or(1)));
}

}  // namespace tickline::test
