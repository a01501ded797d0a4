#include <algorithm>

#include "sim/grid_axis.hpp"
#include "tickline/collision.hpp"

namespace tickline {
namespace {

double distance_outside(double at, double start, double end) {
    return at - std::max(start, std::min(at, end));
}

bool nearer_than(double x, double y, double distance) {
    return (x * x) + (y * y) < distance * distance;
}

}  // namespace

Box SolidTiles::box_of(std::int32_t column, std::int32_t row) const {
    const Point size{static_cast<float>(tile_width), static_cast<float>(tile_height)};
    const Point corner{static_cast<float>(column) * size.x, static_cast<float>(row) * size.y};
    return {origin + corner + (size * 0.5F), size * 0.5F};
}

Cell cell_at(const SolidTiles& tiles, Point point) {
    return {GridAxis::across(tiles).cell_from(point.x), GridAxis::down(tiles).cell_from(point.y)};
}

bool contains(const SolidTiles& tiles, Point point) {
    const Cell cell = cell_at(tiles, point);
    return tiles.at(cell.column, cell.row);
}

bool contains(const Box& box, Point point) {
    const double x = double{point.x} - box.centre.x;
    const double y = double{point.y} - box.centre.y;
    return x >= -box.half.x && x < box.half.x && y >= -box.half.y && y < box.half.y;
}

bool contains(const Circle& circle, Point point) {
    return overlaps(circle, Circle{point, 0});
}

bool overlaps(const Box& a, const Box& b) {
    return std::abs(double{a.centre.x} - b.centre.x) < double{a.half.x} + b.half.x &&
           std::abs(double{a.centre.y} - b.centre.y) < double{a.half.y} + b.half.y;
}

bool overlaps(const Circle& a, const Circle& b) {
    return nearer_than(double{a.centre.x} - b.centre.x, double{a.centre.y} - b.centre.y,
                       double{a.radius} + b.radius);
}

bool overlaps(const Box& box, const Circle& circle) {
    return nearer_than(
        distance_outside(double{circle.centre.x} - box.centre.x, -box.half.x, box.half.x),
        distance_outside(double{circle.centre.y} - box.centre.y, -box.half.y, box.half.y),
        circle.radius);
}

bool overlaps(const Box& box, const SolidTiles& tiles) {
    const GridAxis across = GridAxis::across(tiles);
    const GridAxis down = GridAxis::down(tiles);
    const std::int32_t left = across.cell_from(double{box.centre.x} - box.half.x);
    const std::int32_t right = across.cell_up_to(double{box.centre.x} + box.half.x);
    const std::int32_t bottom = down.cell_up_to(double{box.centre.y} + box.half.y);
    for (std::int32_t row = down.cell_from(double{box.centre.y} - box.half.y); row <= bottom;
         ++row) {
        for (std::int32_t column = left; column <= right; ++column) {
            if (tiles.at(column, row)) return true;
        }
    }
    return false;
}

bool overlaps(const Circle& circle, const SolidTiles& tiles) {
    return nearest_wall(circle, tiles).has_value();
}

std::optional<WallGap> nearest_wall(const Circle& circle, const SolidTiles& tiles) {
    const GridAxis across = GridAxis::across(tiles);
    const GridAxis down = GridAxis::down(tiles);
    const double x = circle.centre.x;
    const double y = circle.centre.y;
    const double radius = circle.radius;
    const std::int32_t left = across.cell_from(x - radius);
    const std::int32_t right = across.cell_up_to(x + radius);
    const std::int32_t bottom = down.cell_up_to(y + radius);
    std::optional<WallGap> nearest;
    for (std::int32_t row = down.cell_from(y - radius); row <= bottom; ++row) {
        for (std::int32_t column = left; column <= right; ++column) {
            if (!tiles.at(column, row)) continue;
            const WallGap gap{distance_outside(x, across.start_of(column), across.end_of(column)),
                              distance_outside(y, down.start_of(row), down.end_of(row))};
            if (gap.squared() < (nearest ? nearest->squared() : radius * radius)) nearest = gap;
        }
    }
    return nearest;
}

}  // namespace tickline
