#pragma once

// What a load test counts. Only sums and histograms are kept, never a mean or a percentile, so that
// threads, seconds and whole generators add up exactly.

#include <cstdint>
#include <map>
#include <string>

#include "tools/load/event.hpp"
#include "tools/load/histogram.hpp"

namespace tickline::load {

inline double to_seconds(Duration duration) {
    return std::chrono::duration<double>(duration).count();
}

inline Duration from_seconds(double seconds) {
    return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

// Counts only while the test measures.
struct Traffic {
    // How long clients were owed snapshots: from joining until leaving, even if lost meanwhile.
    std::uint64_t client_us = 0;
    std::uint64_t snapshots = 0;
    std::uint64_t snapshot_bytes = 0;
    std::uint64_t bytes_received = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t inputs_on_time = 0;
    std::uint64_t inputs_late = 0;
    std::uint64_t corrections = 0;
    Histogram input_latency;
    Histogram gap;
    Histogram generator_lateness;  // Of each slice of bots, behind its schedule.

    // Calls visit(name, &Traffic::member) for each, which serves adding, saving and loading.
    static void each(auto&& visit) {
        visit("client_us", &Traffic::client_us);
        visit("snapshots", &Traffic::snapshots);
        visit("snapshot_bytes", &Traffic::snapshot_bytes);
        visit("bytes_received", &Traffic::bytes_received);
        visit("bytes_sent", &Traffic::bytes_sent);
        visit("inputs_on_time", &Traffic::inputs_on_time);
        visit("inputs_late", &Traffic::inputs_late);
        visit("corrections", &Traffic::corrections);
        visit("input_latency", &Traffic::input_latency);
        visit("gap", &Traffic::gap);
        visit("generator_lateness", &Traffic::generator_lateness);
    }
    void add(const Traffic& other);

    [[nodiscard]] double client_seconds() const { return static_cast<double>(client_us) / 1e6; }
    [[nodiscard]] double received_ratio() const;
    bool operator==(const Traffic&) const = default;
};

// Counts from the first join on.
struct Incidents {
    static constexpr std::size_t max_reasons = 32;  // Further ones are counted as "other".

    std::uint64_t connected = 0;  // Bots that joined. One that replaces another is a rejoin.
    std::uint64_t rejoins = 0;
    std::uint64_t join_failures = 0;
    std::uint64_t disconnects = 0;
    std::uint64_t resumes = 0;
    std::uint64_t mismatches = 0;
    std::uint64_t malformed = 0;
    std::uint64_t spectators_connected = 0;  // Among those connected.
    std::uint64_t spectators_lost = 0;       // Among the disconnects.
    std::uint64_t longest_outage_us = 0;
    Histogram join_time;
    std::map<std::string, std::uint64_t> reasons;  // Of the join failures and the disconnects.
    std::vector<Event> events;

    static void each(auto&& visit) {
        visit("connected", &Incidents::connected);
        visit("rejoins", &Incidents::rejoins);
        visit("join_failures", &Incidents::join_failures);
        visit("disconnects", &Incidents::disconnects);
        visit("resumes", &Incidents::resumes);
        visit("mismatches", &Incidents::mismatches);
        visit("malformed", &Incidents::malformed);
        visit("spectators_connected", &Incidents::spectators_connected);
        visit("spectators_lost", &Incidents::spectators_lost);
        visit("join_time", &Incidents::join_time);
    }
    void add(const Incidents& other);
    void explain(const std::string& reason, std::uint64_t count = 1);

    bool operator==(const Incidents&) const = default;
};

struct Tally {
    Traffic traffic;
    Incidents incidents;

    void add(const Tally& other) {
        traffic.add(other.traffic);
        incidents.add(other.incidents);
    }
};

}  // namespace tickline::load
