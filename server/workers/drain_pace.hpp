#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>

#include "protocol/tick_time.hpp"

namespace tickline {

// Decides how a worker learns of datagrams. While they are few, each wakes it. Once they are many,
// that would cost more than the datagrams do, so it looks at the socket whenever it wakes anyway,
// and often enough that the buffer cannot fill.
class DrainPace {
public:
    explicit DrainPace(std::size_t receive_buffer_bytes)
        : interval_(std::clamp(
              fastest_arrival * static_cast<Duration::rep>(receive_buffer_bytes / bytes_charged),
              min_interval, max_interval)) {}

    void observe(std::size_t datagrams, Time now) {
        const double elapsed = std::chrono::duration<double>(now - observed_).count();
        observed_ = now;
        per_second_ = ((per_second_ * memory_seconds) + static_cast<double>(datagrams)) /
                      (memory_seconds + elapsed);
        // Two thresholds, so that a steady rate does not flap between the two ways.
        polling_ = per_second_ > (polling_ ? stop_polling_rate : start_polling_rate);
    }

    [[nodiscard]] bool polling() const { return polling_; }

    // While polling, a long wait is cut in equal parts: no look comes just before a deadline.
    [[nodiscard]] Time next_wake(Time deadline, Time now) const {
        if (!polling_ || deadline <= now + interval_) return deadline;
        const Duration wait = deadline - now;
        return now + (wait > tick_duration ? interval_ : wait / ((wait / interval_) + 1));
    }

private:
    // The kernel charges a small datagram for its whole allocation.
    static constexpr std::size_t bytes_charged = 1024;
    static constexpr Duration fastest_arrival = std::chrono::microseconds{4};
    static constexpr Duration min_interval = std::chrono::microseconds{250};
    static constexpr Duration max_interval = std::chrono::microseconds{4500};
    static constexpr double memory_seconds = 0.05;
    static constexpr double start_polling_rate = 1500;
    static constexpr double stop_polling_rate = 750;

    Duration interval_;
    Time observed_{};
    double per_second_ = 0;
    bool polling_ = false;
};

}  // namespace tickline
