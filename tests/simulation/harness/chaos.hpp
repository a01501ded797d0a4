#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace tickline::simulation {

struct ChaosResult {
    using Counts = std::map<std::string, std::uint64_t>;

    void add_to(Counts& totals) const {
        for (const auto& [what, count] : counts) totals[what] += count;
    }

    std::string failure;  // Empty if every promise held.
    std::string story;    // The setting and each mishap, a line each.
    std::uint64_t digest = 0;
    Counts counts;  // How often the checks had something to check.
};

// One match in which the seed picks the game, the clients, the fault rates and every mishap. Then
// the network heals, and everyone has to converge. With every third seed the servers also keep
// journals, crash, and hand the room to each other.
ChaosResult run_chaos(std::uint32_t seed);

}  // namespace tickline::simulation
