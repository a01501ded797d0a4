#pragma once

// What a client and a room have to agree on, besides the schemas.

#include <cstddef>
#include <cstdint>

#include "tickline/input.hpp"

namespace tickline {

inline constexpr std::uint32_t max_commands_in_flight = 32;
inline constexpr Tick ticks_between_commands = 3;  // Of one player.
inline constexpr std::size_t max_chat_characters = 200;
inline constexpr std::size_t max_chat_bytes = 1600;
inline constexpr Tick gathering_start = -1;  // Welcome.starts_at, until the countdown.

}  // namespace tickline
