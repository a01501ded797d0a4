#include "tests/simulation/harness/chaos.hpp"

#include "tests/simulation/common.hpp"

namespace tickline::simulation {

TEST_CASE("every promise holds on faulty networks, servers and disks, and all converge after") {
    ChaosResult::Counts totals;
    constexpr std::uint32_t seeds = 300 / thrift;
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        const ChaosResult result = run_chaos(seed);
        INFO("tickline-soak --seed " << seed << "\n" << result.story);
        REQUIRE(result.failure.empty());
        result.add_to(totals);
    }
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
