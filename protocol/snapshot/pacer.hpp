#pragma once

#include <cstdint>

#include "protocol/tick_time.hpp"

namespace tickline::snapshot {

// Keeps one client's snapshots within its budget and within what its link carries.
//
// A queue on the path shows as delay above the least seen; loss alone says nothing. The pacer then
// sends less than is being delivered. If the delay falls, it was a queue, and the rate climbs back
// once it is gone. If it does not, the path has become longer, and the rate rises at once.
class Pacer {
public:
    static constexpr std::int32_t unlimited = 1 << 20;  // Bytes a second, above any real use.

    Pacer() = default;
    explicit Pacer(std::uint32_t max_bytes_per_second);

    // Once a tick. Says whether a snapshot may go, at no more than `cap` bytes a second.
    bool may_send(std::int32_t cap);
    void charge(std::size_t bytes, std::size_t messages);
    void on_sent(Tick tick, std::size_t bytes, std::size_t messages);
    // `delivered` snapshots, of which `tick` is the newest, have just been acknowledged.
    void on_acknowledged(Tick tick, unsigned delivered, Duration delay, Time now);

    // Whether a snapshot of this age should long since have been acknowledged.
    [[nodiscard]] bool is_overdue(Duration age) const;
    [[nodiscard]] std::size_t bytes_per_second() const { return static_cast<std::size_t>(rate_); }

private:
    void review(Duration delay, Duration elapsed, Tick acknowledged);
    void resume(std::int32_t rate);
    void speed_up(bool warily);
    void slow_down(Duration elapsed);
    [[nodiscard]] std::int32_t delivery_rate(Duration elapsed) const;

    std::int32_t budget_ = unlimited;
    std::int32_t rate_ = unlimited;
    std::int32_t credit_ = 0;      // In sixtieths of a byte. A snapshot may overdraw it.
    std::int32_t mean_bytes_ = 0;  // For each snapshot, with its share of the other messages.
    Tick last_sent_ = -1;

    // What has been seen since the last review.
    Time since_ = never;
    Duration least_delay_ = Duration::max();
    std::uint32_t samples_ = 0;
    std::uint32_t delivered_ = 0;

    Duration path_delay_ = Duration::max();
    Duration last_delay_ = {};
    Tick slowed_at_ = -1;  // -1 unless a queue is being drained.
    std::int32_t rate_before_ = unlimited;
    std::int32_t queued_bytes_ = 0;  // The mean size of the snapshots in that queue.
    std::int32_t capacity_ = 0;      // How fast they come out of it.
    std::int32_t reviews_ = 0;  // In a row: without progress while draining, else without a queue.
};

}  // namespace tickline::snapshot
