#pragma once

// Pixels and seconds; y grows downward. Throughout the platformer the order of floating-point
// operations is part of the rules: (y + 48) - 16 and y + 32 can differ in the bit that decides a
// landing.

#include <algorithm>

#include "tickline/input.hpp"

namespace tickline::platformer {

inline constexpr float dt = tick_seconds;
inline constexpr int screen_width = 400;
inline constexpr int screen_height = 300;
inline constexpr int cell = 16;  // The side of a brick, a spike, a rail cell or a platform piece.
inline constexpr float floor_top = 252;
inline constexpr float pillar_base = 268;
inline constexpr float water_line = 269;
inline constexpr float gap_width = 32;
inline constexpr float gravity = 800;
inline constexpr float surface_gone_below = 364;

// Rounds toward zero. Saturates far outside any level, so that no value makes the conversion or a
// box's sums undefined.
constexpr int whole(float value) {
    constexpr float limit = 1e8F;
    return static_cast<int>(std::min(limit, std::max(-limit, value)));
}

constexpr float real(auto integer) {
    return static_cast<float>(integer);
}

struct Box {
    int x;
    int y;
    int width;
    int height;

    // Touching edges do not count.
    [[nodiscard]] constexpr bool shares_columns(const Box& other) const {
        return x < other.x + other.width && other.x < x + width;
    }
    [[nodiscard]] constexpr bool meets(const Box& other) const {
        return shares_columns(other) && y < other.y + other.height && other.y < y + height;
    }
    bool operator==(const Box&) const = default;
};

// A range of x.
struct Span {
    float left = 0;
    float right = 0;
};

}  // namespace tickline::platformer
