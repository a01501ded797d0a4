#pragma once

#include <cstdint>
#include <vector>

#include "tools/load/tally.hpp"

namespace tickline::load {

// One stretch of a test. Where stretches, servers or generators are joined, a gauge keeps the
// worst.
struct Sample {
    // Over less, rates and CPU times say more about when they were read than about the load.
    static constexpr double min_seconds = 0.25;

    double seconds = 0;  // 0 where no generator ran.
    Traffic traffic = {};
    // Those that were getting snapshots at its end. Those of several generators add up.
    std::uint64_t clients = 0;  // Players.
    std::uint64_t spectators = 0;
    double generator_cpu_percent = 0;
    double server_cpu_percent = 0;
    double server_resident_mib = 0;
    double server_tick_p99_ms = 0;
    double server_lateness_p99_ms = 0;

    static void each_gauge(auto&& visit) {
        visit("generator_cpu_percent", &Sample::generator_cpu_percent);
        visit("server_cpu_percent", &Sample::server_cpu_percent);
        visit("server_resident_mib", &Sample::server_resident_mib);
        visit("server_tick_p99_ms", &Sample::server_tick_p99_ms);
        visit("server_lateness_p99_ms", &Sample::server_lateness_p99_ms);
    }
    bool operator==(const Sample&) const = default;
};

// A test over time, joining included. When it would outgrow its limit, it halves its resolution.
struct Timeline {
    static constexpr std::size_t max_samples = 300;

    double start_unix = 0;
    std::int64_t step_seconds = 1;
    std::vector<Sample> samples = {};

    void record(double at_seconds, const Sample& sample);
    // Lays another generator's timeline over this one, by the two machines' wall clocks.
    void merge(Timeline other);

    bool operator==(const Timeline&) const = default;
};

}  // namespace tickline::load
