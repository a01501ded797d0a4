#pragma once

#include "tests/simulation/harness/chaos.hpp"

namespace tickline::simulation {

// One cluster in which the seed picks the members, their clocks, the rooms and every mishap. Then
// all heals, and the cluster has to have kept what it has told.
ChaosResult run_cluster_chaos(std::uint32_t seed);

}  // namespace tickline::simulation
