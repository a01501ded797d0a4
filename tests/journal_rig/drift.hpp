#pragma once

// A game in which every input leaves a trace for good, so that any mistake shows in the hash.

#include "tickline/games.hpp"

namespace tickline::test {

enum class DriftButton : std::uint8_t { left, right, end_round, change_level, end_room, crash };

// On a level with this wind, a step with a player hangs after a second.
inline constexpr std::uint32_t endless_wind = 99;

Games drift_games();
Games later_drift_games();        // With rules version 2 only.
Games drift_games_with_a_flaw();  // Rules version 1, but another result from `flawed_tick` on.
inline constexpr Tick flawed_tick = 777;

std::shared_ptr<const Level> drift_level(int wind);

}  // namespace tickline::test
