#pragma once

#include <algorithm>
#include <array>

#include "base/counter.hpp"
#include "base/time.hpp"

namespace tickline {

// One thread writes it and any may read.
struct DurationHistogram {
    static constexpr auto upper_bounds_us = std::to_array<std::int64_t>(
        {50, 100, 250, 500, 1'000, 2'000, 4'000, 8'000, 12'000, 16'667, 33'333, 100'000, 250'000});

    std::array<Counter, upper_bounds_us.size() + 1> buckets;  // Not cumulative; the last is open.
    Counter sum_ns;

    void observe(Duration duration) {
        const auto us = std::chrono::ceil<std::chrono::microseconds>(duration).count();
        const auto bucket = std::ranges::lower_bound(upper_bounds_us, us) - upper_bounds_us.begin();
        buckets[static_cast<std::size_t>(bucket)].add();
        sum_ns.add(static_cast<std::uint64_t>(duration.count()));
    }
};

// Any thread may read these.
struct RoomStats {
    Counter rooms;    // Now.
    Counter clients;  // Now: connected players and spectators.
    Counter room_ticks;
    Counter skipped_ticks;  // Given up because the thread was too far behind to catch up.
    Counter failed_rooms;   // Closed because their game threw.
    Counter refused_spawns;
    Counter joins;
    Counter resumes;
    std::array<Counter, 32> refusals;  // By wire::CloseReason.
    Counter bad_messages;              // Authentic, but malformed or out of place.
    Counter inputs_on_time;
    Counter inputs_late;  // Ticks of a connected player that were stepped without its input.
    Counter inputs_too_early;
    std::array<Counter, 4> snapshots;  // By SnapshotKind.
    Counter entities_deferred;
    Counter cues_dropped;
    Counter exact_views;
    DurationHistogram tick_lateness;  // Of each slice of rooms against its deadline.
};

}  // namespace tickline
