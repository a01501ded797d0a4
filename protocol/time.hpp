#pragma once

#include <chrono>

#include "tickline/input.hpp"

namespace tickline {

// Cores are told the time and never read a clock, so a test can pass any time that it likes.
using Duration = std::chrono::nanoseconds;
using Time = std::chrono::time_point<std::chrono::steady_clock, Duration>;
inline constexpr Time never = Time::max();

// Rounded once rather than per tick, so that deadlines do not drift.
constexpr Duration duration_of(Tick ticks) {
    constexpr std::int64_t second = 1'000'000'000;
    return Duration{((ticks / ticks_per_second) * second) +
                    ((ticks % ticks_per_second) * second / ticks_per_second)};
}

inline constexpr Duration tick_duration = duration_of(1);

}  // namespace tickline
