#include "tests/simulation/harness/chaos.hpp"

#include "tests/simulation/common.hpp"

namespace tickline::simulation {

TEST_CASE("every promise holds on faulty networks, servers and disks, and all converge after") {
    constexpr std::uint32_t seeds = 300 / thrift;
    ChaosResult::Counts totals = require_seeds_to_pass(seeds, run_chaos, "tickline-soak");
    // Were the faults to stop biting, the above would prove nothing.
    CHECK(totals["resumes"] > seeds / 3);
    CHECK(totals["corrections"] > seeds * 10 / 3);
    CHECK(totals["moves"] > seeds);
    CHECK(totals["recoveries"] > seeds / 6);
}

TEST_CASE("a seed replays exactly, and another does not") {
    const auto seed = GENERATE(1000U, 1001U);
    const std::uint64_t digest = run_chaos(seed).digest;
    CHECK(run_chaos(seed).digest == digest);
    CHECK(run_chaos(seed + 2).digest != digest);
}

}  // namespace tickline::simulation
