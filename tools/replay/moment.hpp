#pragma once

// Points in a recording, as people write and read them.

#include <optional>
#include <string>
#include <string_view>

#include "tickline/input.hpp"

namespace tickline {

// A whole number is the room's tick. 1:30, 1:02:03.5, 90s, 1.5m and 1h count from `first_tick`.
std::optional<Tick> parse_moment(std::string_view text, Tick first_tick);

std::string format_length(Tick ticks);  // 1:30.0, or 1:02:03.5

}  // namespace tickline
