#pragma once

#include <cstdint>
#include <vector>

#include "tickline/input.hpp"

namespace tickline {

// A sound to play once.
struct Cue {
    std::uint8_t sound = 0;  // Index into Stage::sounds.
    Slot player = no_slot;   // Who caused it, if anyone.

    bool operator==(const Cue&) const = default;
};

struct PlayerResult {
    Slot slot = 0;
    std::int32_t score = 0;
    bool finished = false;  // Reached the round's goal.

    bool operator==(const PlayerResult&) const = default;
};

// What a step tells its host. The host clears it before each step.
struct Events {
    std::vector<Cue> cues;
    std::vector<PlayerResult> results;  // Best first. Filled on the tick that ends a round.
    bool round_over = false;
    // Asks for the level that next_level() names, or this one again, before the next step.
    bool change_level = false;
    bool room_over = false;
    std::uint32_t refused_spawns = 0;  // Entities not made because the game's cap was reached.

    void clear() {
        cues.clear();
        results.clear();
        round_over = change_level = room_over = false;
        refused_spawns = 0;
    }
};

}  // namespace tickline
