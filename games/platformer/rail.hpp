#pragma once

#include <cstdint>

#include "tickline/scene.hpp"

namespace tickline::platformer {

// A track through the centres of cells: one row of them, or clockwise round a rectangle.
struct Rail {
    enum class Layout : std::uint8_t { loop, line };

    Layout layout = Layout::loop;
    int x = 0;
    int y = 0;
    int columns = 2;
    int rows = 2;
    bool capped = false;  // Spike blocks fly off the end of a line without a cap.

    [[nodiscard]] int cell_count() const;
    [[nodiscard]] Point cell_centre(int index) const;
    // `along` counts cells from the first.
    [[nodiscard]] Point point(float along) const;
};

// How a level puts something on a rail.
struct Ride {
    Rail rail;
    float start = 0;
    float speed = 0;  // Cells a second.
};

struct Rider {
    float along = 0;
    bool returning = false;

    // Moves on by one tick, turning round at the ends of a line, and gives the new place.
    Point advance(const Ride& ride);
    void fields(auto& visit) { visit(along, returning); }
};

}  // namespace tickline::platformer
