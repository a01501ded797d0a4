#pragma once

#include <cstdint>
#include <string>

namespace tickline::simulation {

struct ChaosResult {
    std::string failure;  // Empty if every promise held.
    std::string story;    // The setting and each mishap, a line each.
    std::uint64_t digest = 0;
    std::uint64_t snapshots = 0;  // Held against the oracle.
    std::uint64_t resumes = 0;
    std::uint64_t corrections = 0;
    std::uint64_t moves = 0;  // These two count where the servers have disks.
    std::uint64_t recoveries = 0;
};

// One match in which the seed picks the game, the clients, the fault rates and every mishap. Then
// the network heals, and everyone has to converge. With every third seed the servers also keep
// journals, crash, and hand the room to each other.
ChaosResult run_chaos(std::uint32_t seed);

}  // namespace tickline::simulation
