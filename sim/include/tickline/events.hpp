#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "tickline/scene.hpp"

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

// Everyone, unless it names a player or a team. Spectators hear only what is for everyone.
struct Audience {
    Slot player = no_slot;
    std::string team = {};

    bool operator==(const Audience&) const = default;
};

// A line for the feed on the players' screens.
struct Remark {
    std::string text;
    Audience to = {};
    Colour colour = white;

    bool operator==(const Remark&) const = default;
};
inline constexpr std::size_t max_remarks = 64;  // In one step. Later ones are dropped.

// What a step tells its host. The host clears it before each step.
struct Events {
    std::vector<Cue> cues;
    std::vector<PlayerResult> results;  // Best first. Filled on the tick that ends a round.
    std::string verdict;                // With them, why they are so: "Red wins 3 to 1."
    std::vector<Remark> remarks;
    bool round_over = false;
    // Asks for the level that next_level() names, or this one again, before the next step.
    bool change_level = false;
    bool room_over = false;
    std::uint32_t refused_spawns = 0;  // Entities not made because the game's cap was reached.

    void say(std::string text, Audience to = {}, Colour colour = white) {
        if (remarks.size() < max_remarks)
            remarks.push_back({std::move(text), std::move(to), colour});
    }
    void clear() {
        cues.clear();
        results.clear();
        verdict.clear();
        remarks.clear();
        round_over = change_level = room_over = false;
        refused_spawns = 0;
    }
};

}  // namespace tickline
