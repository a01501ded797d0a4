#pragma once

#include "base/time.hpp"
#include "tickline/input.hpp"

namespace tickline {

// Rounded once rather than per tick, so that deadlines do not drift.
constexpr Duration duration_of(Tick ticks) {
    constexpr std::int64_t second = 1'000'000'000;
    return Duration{((ticks / ticks_per_second) * second) +
                    ((ticks % ticks_per_second) * second / ticks_per_second)};
}

inline constexpr Duration tick_duration = duration_of(1);

}  // namespace tickline
