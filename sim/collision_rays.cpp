#include <algorithm>

#include "sim/grid_axis.hpp"
#include "tickline/collision.hpp"

namespace tickline {
namespace {

// A ray is `from + direction * time`. Its direction is not scaled to length 1, because rounding
// would then decide on which side of a corner it passes.
struct RayEntry {
    double time = 0;
    Point normal = {};
};

double pace_of(const Ray& ray) {
    const double x = ray.direction.x;
    const double y = ray.direction.y;
    return std::sqrt((x * x) + (y * y));
}

// 0 for a ray that goes nowhere.
double time_limit(const Ray& ray) {
    const double pace = pace_of(ray);
    return pace > 0 && pace < endless ? std::min(ray.reach, max_reach) / pace : 0;
}

std::optional<RayHit> hit_at(const Ray& ray, const RayEntry& entry) {
    if (!(entry.time < time_limit(ray))) return std::nullopt;
    return RayHit{static_cast<float>(entry.time * pace_of(ray)),
                  {static_cast<float>(ray.from.x + (ray.direction.x * entry.time)),
                   static_cast<float>(ray.from.y + (ray.direction.y * entry.time))},
                  entry.normal};
}

// A ray's way through the cells of one axis.
struct CellWalk {
    CellWalk(GridAxis grid, double start, double change)
        : axis(grid),
          from(start),
          direction(change),
          step(change < 0 ? -1 : 1),
          cell(change < 0 ? grid.cell_up_to(start) : grid.cell_from(start)) {}

    [[nodiscard]] double time_of_leaving() const {
        if (direction == 0) return endless;
        return ((step < 0 ? axis.start_of(cell) : axis.end_of(cell)) - from) / direction;
    }

    GridAxis axis;
    double from;
    double direction;
    std::int32_t step;
    std::int32_t cell;
};

// The traversal of Amanatides and Woo.
std::optional<RayEntry> first_wall(const SolidTiles& tiles, Point from, double dx, double dy,
                                   double limit) {
    CellWalk x{GridAxis::across(tiles), from.x, dx};
    CellWalk y{GridAxis::down(tiles), from.y, dy};
    if (tiles.at(x.cell, y.cell)) return RayEntry{};
    while (true) {
        const double time_x = x.time_of_leaving();
        const double time_y = y.time_of_leaving();
        const double time = std::min(time_x, time_y);
        if (!(time_x >= 0 && time_y >= 0 && time < limit)) return std::nullopt;
        const bool wall_beside = time_x == time && tiles.at(x.cell + x.step, y.cell);
        const bool wall_beyond = time_y == time && tiles.at(x.cell, y.cell + y.step);
        if (time_x == time) x.cell += x.step;
        if (time_y == time) y.cell += y.step;
        if (!tiles.at(x.cell, y.cell) && !(wall_beside && wall_beyond)) continue;
        if (wall_beyond) return RayEntry{time, {0, static_cast<float>(-y.step)}};
        return RayEntry{time, {static_cast<float>(-x.step), 0}};
    }
}

// When a ray is between two sides of a box.
struct SlabTimes {
    double enter = -endless;
    double leave = endless;
};

SlabTimes slab_times(double from_centre, double direction, double half) {
    if (direction == 0) {
        return from_centre >= -half && from_centre < half ? SlabTimes{} : SlabTimes{endless, 0};
    }
    const double side = direction < 0 ? half : -half;
    return {(side - from_centre) / direction, (-side - from_centre) / direction};
}

}  // namespace

std::optional<RayHit> cast(const Ray& ray, const SolidTiles& tiles) {
    const auto entry =
        first_wall(tiles, ray.from, ray.direction.x, ray.direction.y, time_limit(ray));
    return entry ? hit_at(ray, *entry) : std::nullopt;
}

std::optional<RayHit> cast(const Ray& ray, const Box& box) {
    const SlabTimes x = slab_times(double{ray.from.x} - box.centre.x, ray.direction.x, box.half.x);
    const SlabTimes y = slab_times(double{ray.from.y} - box.centre.y, ray.direction.y, box.half.y);
    const double enter = std::max(x.enter, y.enter);
    if (!(std::max(enter, 0.0) < std::min(x.leave, y.leave))) return std::nullopt;
    if (enter <= 0) return hit_at(ray, {});
    const auto against = [](float direction) { return direction < 0 ? 1.0F : -1.0F; };
    return hit_at(ray, {enter, x.enter >= y.enter ? Point{against(ray.direction.x), 0}
                                                  : Point{0, against(ray.direction.y)}});
}

std::optional<RayHit> cast(const Ray& ray, const Circle& circle) {
    if (contains(circle, ray.from)) return hit_at(ray, {});
    const double x = double{ray.from.x} - circle.centre.x;
    const double y = double{ray.from.y} - circle.centre.y;
    const double dx = ray.direction.x;
    const double dy = ray.direction.y;
    const double radius = circle.radius;
    const double pace_squared = (dx * dx) + (dy * dy);
    const double approach = -((x * dx) + (y * dy));
    const double aside = (x * dy) - (y * dx);
    const double depth = (radius * radius * pace_squared) - (aside * aside);
    if (!(approach > 0 && depth > 0)) return std::nullopt;
    const double time = std::max(0.0, (approach - std::sqrt(depth)) / pace_squared);
    return hit_at(ray, {time,
                        {static_cast<float>((x + (dx * time)) / radius),
                         static_cast<float>((y + (dy * time)) / radius)}});
}

bool line_of_sight(Point a, Point b, const SolidTiles& tiles) {
    if (b.x < a.x || (b.x == a.x && b.y < a.y)) std::swap(a, b);
    return !first_wall(tiles, a, double{b.x} - a.x, double{b.y} - a.y, 1);
}

}  // namespace tickline
