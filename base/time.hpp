#pragma once

#include <chrono>

namespace tickline {

// Cores are told the time and never read a clock, so a test can pass any time that it likes.
using Duration = std::chrono::nanoseconds;
using Time = std::chrono::time_point<std::chrono::steady_clock, Duration>;

inline constexpr Time never = Time::max();

}  // namespace tickline
