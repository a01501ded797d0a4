#pragma once

// Overlaps, rays and movement through solid tiles. Every function gives the same bits on every
// machine and allocates nothing. Shapes that only touch do not overlap.

#include <cstdint>
#include <optional>
#include <vector>

#include "tickline/math.hpp"

namespace tickline {

// Upright.
struct Box {
    Point centre = {};
    Point half = {};  // From the centre to the bottom-right corner.

    [[nodiscard]] constexpr Point top_left() const { return centre - half; }
    [[nodiscard]] constexpr Point bottom_right() const { return centre + half; }
    bool operator==(const Box&) const = default;
    void fields(auto& visit) { visit(centre, half); }
};

struct Circle {
    Point centre = {};
    float radius = 0;

    bool operator==(const Circle&) const = default;
    void fields(auto& visit) { visit(centre, radius); }
};

// Which cells of a grid are walls. Map::solid() makes one, and so can a game.
struct SolidTiles {
    Point origin = {};  // The top-left corner of cell (0, 0).
    std::int32_t tile_width = 16;
    std::int32_t tile_height = 16;
    std::int32_t columns = 0;
    std::int32_t rows = 0;
    std::vector<std::uint8_t> cells = {};  // Row by row; not 0 is solid.
    bool solid_outside = true;

    [[nodiscard]] bool at(std::int32_t column, std::int32_t row) const {
        if (column < 0 || row < 0 || column >= columns || row >= rows) return solid_outside;
        const std::int32_t index = (row * columns) + column;
        return cells[static_cast<std::size_t>(index)] != 0;
    }
    [[nodiscard]] Box box_of(std::int32_t column, std::int32_t row) const;
};

struct Cell {
    std::int32_t column = 0;
    std::int32_t row = 0;

    bool operator==(const Cell&) const = default;
    void fields(auto& visit) { visit(column, row); }
};

// A box or a cell holds its top and left edges, and not the other two. Outside the grid, a
// column is -1 or `columns`, and a row likewise.
Cell cell_at(const SolidTiles& tiles, Point point);
bool contains(const SolidTiles& tiles, Point point);
bool contains(const Box& box, Point point);
bool contains(const Circle& circle, Point point);

bool overlaps(const Box& a, const Box& b);
bool overlaps(const Circle& a, const Circle& b);
bool overlaps(const Box& box, const Circle& circle);
bool overlaps(const Box& box, const SolidTiles& tiles);
bool overlaps(const Circle& circle, const SolidTiles& tiles);

// Longer movements and rays are cut to this many pixels.
inline constexpr float max_reach = 1 << 20;

struct Ray {
    Point from = {};
    Point direction = {};  // Of any length but 0.
    float reach = max_reach;
};

struct RayHit {
    float distance = 0;
    Point point = {};
    Point normal = {};  // Of length 1, out of the surface. 0 for a ray that starts inside.

    bool operator==(const RayHit&) const = default;
};

// Where the ray first enters. It does not slip between two tiles that meet at a corner.
std::optional<RayHit> cast(const Ray& ray, const SolidTiles& tiles);
std::optional<RayHit> cast(const Ray& ray, const Box& box);
std::optional<RayHit> cast(const Ray& ray, const Circle& circle);

// Whether no wall lies between the two. It is the same from either end.
bool line_of_sight(Point a, Point b, const SolidTiles& tiles);

struct Moved {
    Point centre = {};
    // Out of the walls that were hit, or 0. For a box each part is -1, 0 or 1, so that y < 0 means
    // ground. For a circle it has length 1, and is that of the last wall.
    Point normal = {};

    bool operator==(const Moved&) const = default;
};

// Moves a shape as far as the walls allow, and slides it along them for the rest. At no speed does
// it pass through one, and what starts clear of the walls ends clear of them. What starts in a wall
// can leave it. A shape counts as at least one pixel wide.
Moved move_and_slide(const Box& box, Point by, const SolidTiles& tiles);
Moved move_and_slide(const Circle& circle, Point by, const SolidTiles& tiles);

}  // namespace tickline
