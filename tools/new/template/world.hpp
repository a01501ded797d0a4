#pragma once

#include <array>
#include <tickline/game.hpp>
#include <vector>

namespace game {

using namespace tickline;

enum Button : std::uint8_t { left, right, up, down };
enum Sprite : std::uint8_t { ground, runner, gem };
enum Sound : std::uint8_t { chime };

inline constexpr Point field{400, 300};  // Pixels.
inline constexpr std::size_t seat_count = 8;
inline constexpr EntityId gem_id = seat_count;  // A player's entity has its slot as its id.
inline constexpr std::int32_t boots_price = 2;

// What never changes during a match.
struct Level {
    float speed = 0;  // Pixels a second.
    std::vector<Point> spots;
};

// A member that changes has to be listed in its struct's TICKLINE_FIELDS, which saves and loads it.
struct Player {
    bool present = false;
    Point position = {};
    std::int32_t gems = 0;
    bool boots = false;

    TICKLINE_FIELDS(present, position, gems, boots)
};

// What all players have in common.
struct Round {
    Random random;
    std::int32_t goal = 0;
    Point gem = {};
    std::uint8_t gems_taken = 0;
    std::int32_t results_ticks = 0;  // Left until the next round.

    TICKLINE_FIELDS(random, goal, gem, gems_taken, results_ticks)
};

struct World {
    Round round;
    std::uint8_t fill = 0;                     // Bots join until the room has so many players.
    std::array<Player, seat_count> players{};  // By slot.

    TICKLINE_FIELDS(round, fill, players)
};

}  // namespace game
