#pragma once

#include <cmath>
#include <limits>

#include "tickline/collision.hpp"

namespace tickline {

inline constexpr double endless = std::numeric_limits<double>::infinity();

// One direction of SolidTiles. All that lies outside is two endless cells, -1 and `count`, so that
// no walk over cells is longer than the grid. In doubles, sums of a few floats are not rounded.
struct GridAxis {
    double origin = 0;
    double size = 1;
    std::int32_t count = 0;

    static GridAxis across(const SolidTiles& tiles) {
        return {tiles.origin.x, static_cast<double>(tiles.tile_width), tiles.columns};
    }
    static GridAxis down(const SolidTiles& tiles) {
        return {tiles.origin.y, static_cast<double>(tiles.tile_height), tiles.rows};
    }

    // On a line between two cells, these give the one that starts and the one that ends there.
    [[nodiscard]] std::int32_t cell_from(double at) const {
        return limited(std::floor((at - origin) / size));
    }
    [[nodiscard]] std::int32_t cell_up_to(double at) const {
        return limited(std::ceil((at - origin) / size) - 1);
    }
    [[nodiscard]] double start_of(std::int32_t cell) const {
        return cell < 0 ? -endless : origin + (cell * size);
    }
    [[nodiscard]] double end_of(std::int32_t cell) const {
        return cell >= count ? endless : origin + ((cell + 1) * size);
    }
    [[nodiscard]] std::int32_t limited(double cell) const {
        if (cell >= count) return count;
        return cell >= 0 ? static_cast<std::int32_t>(cell) : -1;
    }
};

// The way from the nearest point of a wall to a circle's centre.
struct WallGap {
    double x = 0;
    double y = 0;

    [[nodiscard]] double squared() const { return (x * x) + (y * y); }
};

// Nothing unless the circle overlaps a wall.
std::optional<WallGap> nearest_wall(const Circle& circle, const SolidTiles& tiles);

}  // namespace tickline
