#pragma once

// The inputs that each fuzzer starts from. They are made afresh, so they follow the code.

#include <cstdint>
#include <vector>

namespace tickline::fuzz_seeds {

using Seed = std::vector<std::uint8_t>;
using Seeds = std::vector<Seed>;

// Recorded from the real channel.
Seeds plaintexts();
Seeds datagrams_to_a_server();
Seeds datagrams_to_a_client();

// Choices that keep a harness on the path of honest use for long.
Seeds matches_of_a_client();
Seeds visits_to_a_server();
Seeds snapshot_runs();
Seeds recording_edits();
Seeds scripts();

Seeds maps();

}  // namespace tickline::fuzz_seeds
