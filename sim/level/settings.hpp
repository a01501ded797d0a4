#pragma once

// A room's settings, as people type them: "bots=4, mode=night".

#include <string>
#include <string_view>

#include "tickline/detail/simulation.hpp"

namespace tickline {

inline constexpr std::size_t max_settings_bytes = 512;

// Gives them to a world that has just been started. Returns what is wrong with them, as a sentence;
// the world is then of no use.
std::string apply_settings(Simulation& world, std::string_view settings);

}  // namespace tickline
