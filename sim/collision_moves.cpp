#include <algorithm>
#include <array>
#include <limits>

#include "sim/grid_axis.hpp"
#include "tickline/collision.hpp"

namespace tickline {
namespace {

constexpr float least_half = 0.5F;

Point within_reach(Point by) {
    if (!std::isfinite(by.x) || !std::isfinite(by.y)) return {};
    const float longest = std::max(std::abs(by.x), std::abs(by.y));
    return longest > max_reach ? by * (max_reach / longest) : by;
}

// The nearest float on the given side, so that rounding never puts a shape into a wall.
float rounded_towards(double value, double side) {
    const auto nearest = static_cast<float>(value);
    if (side == 0 || (nearest - value) * side >= 0) return nearest;
    return std::nextafter(nearest, static_cast<float>(side * endless));
}

// One axis of a moving box.
struct BoxTravel {
    GridAxis axis;
    double half = 0;
    float at = 0;
    float normal = 0;

    [[nodiscard]] std::int32_t first_cell() const { return axis.cell_from(at - half); }
    [[nodiscard]] std::int32_t last_cell() const { return axis.cell_up_to(at + half); }

    // A box that starts a little way into a wall would never enter that wall's cells, and so would
    // pass through. This gives where it is clear of the cells that its two edges are in.
    [[nodiscard]] std::array<float, 2> ways_out() const {
        return {rounded_towards(axis.end_of(first_cell()) + half, 1),
                rounded_towards(axis.start_of(last_cell()) - half, -1)};
    }

    // Looks at each line of cells that the leading edge enters.
    void advance(float to, const BoxTravel& other, const auto& is_wall) {
        if (normal != 0) return;
        const bool forward = to > at;
        const std::int32_t step = forward ? 1 : -1;
        const std::int32_t goal = forward ? axis.cell_up_to(to + half) : axis.cell_from(to - half);
        for (std::int32_t cell = forward ? last_cell() : first_cell(); (goal - cell) * step > 0;) {
            cell += step;
            for (std::int32_t side = other.first_cell(); side <= other.last_cell(); ++side) {
                if (!is_wall(cell, side)) continue;
                normal = static_cast<float>(-step);
                at = rounded_towards(
                    forward ? axis.start_of(cell) - half : axis.end_of(cell) + half, normal);
                return;
            }
        }
        at = to;
    }
};

// By the shortest way that leaves it clear, if one leaves it over its centre.
void push_clear(BoxTravel& x, BoxTravel& y, const SolidTiles& tiles) {
    const Point half{static_cast<float>(x.half), static_cast<float>(y.half)};
    const Point start{x.at, y.at};
    if (!overlaps(Box{start, half}, tiles)) return;
    const auto [right, left] = x.ways_out();
    const auto [below, above] = y.ways_out();
    float shortest = std::numeric_limits<float>::infinity();
    for (const float across : {start.x, right, left}) {
        for (const float down : {start.y, below, above}) {
            const Point by = Point{across, down} - start;
            if (std::abs(by.x) > half.x || std::abs(by.y) > half.y || by.dot(by) >= shortest ||
                overlaps(Box{{across, down}, half}, tiles)) {
                continue;
            }
            shortest = by.dot(by);
            x.at = across;
            y.at = down;
        }
    }
}

// Pushes a circle out of the walls, the nearest first. Nothing if it is wedged, or too deep.
std::optional<Moved> pushed_clear(Circle circle, const SolidTiles& tiles) {
    constexpr int max_pushes = 4;
    Point normal;
    for (int push = 0; push <= max_pushes; ++push) {
        const std::optional<WallGap> gap = nearest_wall(circle, tiles);
        if (!gap) return Moved{circle.centre, normal};
        const double distance = std::sqrt(gap->squared());
        if (distance == 0) break;
        const double x = gap->x / distance;
        const double y = gap->y / distance;
        // From a side the push is exact. From a corner it has to outweigh its own rounding.
        const double depth = circle.radius - distance + (x != 0 && y != 0 ? 1e-6 : 0);
        circle.centre = {rounded_towards(circle.centre.x + (x * depth), x),
                         rounded_towards(circle.centre.y + (y * depth), y)};
        normal = {static_cast<float>(x), static_cast<float>(y)};
    }
    return std::nullopt;
}

}  // namespace

// The axes take turns in short steps, which keeps the box near its straight line.
Moved move_and_slide(const Box& box, Point by, const SolidTiles& tiles) {
    by = within_reach(by);
    BoxTravel x{GridAxis::across(tiles), std::max(box.half.x, least_half), box.centre.x};
    BoxTravel y{GridAxis::down(tiles), std::max(box.half.y, least_half), box.centre.y};
    push_clear(x, y, tiles);
    const Point start{x.at, y.at};
    const double shorter = std::min(std::abs(by.x) / x.axis.size, std::abs(by.y) / y.axis.size);
    const std::int32_t steps = 1 + static_cast<std::int32_t>(shorter * 8);
    for (std::int32_t step = 1; step <= steps; ++step) {
        if (x.normal != 0 || y.normal != 0) step = steps;
        const Point to = start + (by * (static_cast<float>(step) / static_cast<float>(steps)));
        x.advance(to.x, y, [&](auto column, auto row) { return tiles.at(column, row); });
        y.advance(to.y, x, [&](auto row, auto column) { return tiles.at(column, row); });
    }
    return {{x.at, y.at}, {x.normal, y.normal}};
}

// No step is longer than half the radius, so the centre never gets into a wall.
Moved move_and_slide(const Circle& circle, Point by, const SolidTiles& tiles) {
    const float radius = std::max(circle.radius, least_half);
    const std::optional<Moved> start = pushed_clear({circle.centre, radius}, tiles);
    if (!start) return {move_and_slide(Box{circle.centre}, by, tiles).centre};

    Moved moved = *start;
    Point leg = within_reach(by);  // What is left to go in a straight line, from `corner`.
    Point corner = moved.centre;
    float gone = 0;  // The share of the leg.
    // Each step uses up half a radius or all that is left. Counted, since a float may not shrink.
    for (auto left = static_cast<std::int32_t>(2 * leg.length() / radius) + 2;
         left > 0 && gone < 1 && leg.length() > 0; --left) {
        gone = std::min(1.0F, gone + (radius / 2 / leg.length()));
        const std::optional<Moved> next = pushed_clear({corner + (leg * gone), radius}, tiles);
        if (!next) {
            moved.normal = leg * (-1 / leg.length());
            break;
        }
        moved.centre = next->centre;
        if (next->normal == Point{}) continue;
        moved.normal = next->normal;
        leg = leg * (1 - gone);
        leg -= moved.normal * std::min(0.0F, leg.dot(moved.normal));
        corner = moved.centre;
        gone = 0;
    }
    return moved;
}

}  // namespace tickline
