// Each query is held against one that looks at every cell, or at every small step of the way.

#include "tickline/collision.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/catch.hpp"

namespace tickline {
namespace {

// Half of all numbers are whole, so that shapes often touch and rays often meet corners.
struct Maze {
    explicit Maze(std::uint32_t seed) : random((seed + 1) * 2654435761U) {
        tiles = {{-20, 7}, 8, 12, 9, 7};
        tiles.solid_outside = seed % 2 == 0;
        for (int i = 0; i < 9 * 7; ++i) tiles.cells.push_back(random.below(5) == 0 ? 1 : 0);
        for (std::int32_t row = -4; row < 7 + 4; ++row) {
            for (std::int32_t column = -4; column < 9 + 4; ++column) {
                if (tiles.at(column, row)) walls.push_back(tiles.box_of(column, row));
            }
        }
    }

    float between(float low, float high) {
        const float value = low + (random.unit() * (high - low));
        return random.below(2) == 0 ? std::round(value) : value;
    }
    Point place() { return {between(-24, 56), between(3, 95)}; }
    Point way(float most) { return {between(-most, most), between(-most, most)}; }
    Box box() { return {place(), {between(1, 7), between(1, 7)}}; }
    Circle circle() { return {place(), between(1, 7)}; }

    [[nodiscard]] bool touches(const auto& shape) const {
        return std::ranges::any_of(walls, [&](const Box& wall) { return overlaps(wall, shape); });
    }

    Random random;
    SolidTiles tiles;
    std::vector<Box> walls;
};

// How deep a point lies in a shape. Negative outside.
float depth_in(const Box& box, Point point) {
    const Point from = point - box.centre;
    return std::min(box.half.x - std::abs(from.x), box.half.y - std::abs(from.y));
}
float depth_in(const Circle& circle, Point point) {
    return circle.radius - (point - circle.centre).length();
}
float depth_in(const std::vector<Box>& walls, Point point) {
    float deepest = -1e9F;
    for (const Box& wall : walls) deepest = std::max(deepest, depth_in(wall, point));
    return deepest;
}

void check_hit(const Ray& ray, const std::optional<RayHit>& hit, const auto& shape) {
    constexpr float slack = 1e-3F;
    const Point unit = ray.direction * (1 / ray.direction.length());
    float deepest = 0;
    for (int step = 0; static_cast<float>(step) / 2 < (hit ? hit->distance : ray.reach); ++step) {
        deepest =
            std::max(deepest, depth_in(shape, ray.from + (unit * (static_cast<float>(step) / 2))));
    }
    REQUIRE(deepest < slack);
    if (!hit) return;
    REQUIRE((hit->point - (ray.from + (unit * hit->distance))).length() < slack);
    REQUIRE(depth_in(shape, hit->point) > -slack);
    if (hit->distance == 0) return;
    REQUIRE(std::abs(hit->normal.length() - 1) < slack);
    REQUIRE(hit->normal.dot(unit) <= 0);
}

void check_move(Maze& maze, auto shape) {
    if (maze.touches(shape)) return;
    const Point start = shape.centre;
    const Point by = maze.way(20);
    bool clear_way = true;
    for (int step = 1; step <= 60 && clear_way; ++step) {
        // A box goes by stairs, which stay within an eighth of a cell of its line.
        auto wider = shape;
        wider.centre = start + (by * (static_cast<float>(step) / 60));
        if constexpr (requires { wider.half; }) {
            wider.half += {2, 2};
        } else {
            wider.radius += 0.5F;
        }
        clear_way = !overlaps(wider, maze.tiles);
    }
    const Moved moved = move_and_slide(shape, by, maze.tiles);
    shape.centre = moved.centre;
    REQUIRE_FALSE(maze.touches(shape));
    // A circle that is pushed round a corner gains a little.
    REQUIRE((moved.centre - start).length() < (by.length() * 1.04F) + 0.01F);
    if (clear_way) REQUIRE(moved.normal == Point{});
    if (moved.normal == Point{}) REQUIRE((moved.centre - (start + by)).length() < 1e-3F);
}

}  // namespace

TEST_CASE("shapes that only touch do not overlap") {
    const Box box{{0, 0}, {2, 1}};
    CHECK_FALSE(overlaps(box, Box{{3, 0}, {1, 1}}));
    CHECK(overlaps(box, Box{{2.99F, 0}, {1, 1}}));
    CHECK_FALSE(overlaps(box, Circle{{5, 5}, 5}));
    CHECK(overlaps(box, Circle{{5, 5}, 5.01F}));
    CHECK_FALSE(overlaps(Circle{{0, 0}, 2}, Circle{{3, 4}, 3}));
    CHECK(overlaps(Circle{{0, 0}, 2.01F}, Circle{{3, 4}, 3}));
    CHECK(contains(box, {-2, -1}));
    CHECK_FALSE(contains(box, {2, 0}));
}

TEST_CASE("overlaps, rays and moves among tiles agree with brute force") {
    const std::uint32_t seed = GENERATE(range(0U, 16U));
    Maze maze{seed};
    for (int round = 0; round < 150; ++round) {
        CAPTURE(seed, round);
        const Box box = maze.box();
        const Circle circle = maze.circle();
        REQUIRE(overlaps(box, maze.tiles) == maze.touches(box));
        REQUIRE(overlaps(circle, maze.tiles) == maze.touches(circle));
        check_move(maze, box);
        check_move(maze, circle);

        const Point from = maze.place();
        const Point to = from + maze.way(20);
        const Ray ray{from, to - from, (to - from).length()};
        REQUIRE(line_of_sight(from, to, maze.tiles) == line_of_sight(to, from, maze.tiles));
        if (ray.reach == 0) continue;
        const std::optional<RayHit> hit = cast(ray, maze.tiles);
        check_hit(ray, hit, maze.walls);
        if (std::max(depth_in(maze.walls, from), depth_in(maze.walls, to)) < -0.01F) {
            REQUIRE(line_of_sight(from, to, maze.tiles) == !hit);
        }
        const Box near_box{from + maze.way(12), box.half};
        check_hit(ray, cast(ray, near_box), near_box);
        const Circle near_circle{near_box.centre, circle.radius};
        check_hit(ray, cast(ray, near_circle), near_circle);
    }
}

TEST_CASE("nothing passes a wall whose tiles meet only at corners, at any speed") {
    SolidTiles tiles{{}, 8, 8, 12, 12, std::vector<std::uint8_t>(144)};
    for (std::size_t i = 0; i < 12; ++i) tiles.cells[i * 13] = 1;
    Maze dice{0};
    Box box{{80, 16}, {0.5F, 0.5F}};
    Circle circle{box.centre, 0.5F};
    for (int round = 0; round < 1000; ++round) {
        const Point by = dice.way(round % 10 == 0 ? 1e9F : 40);
        box.centre = move_and_slide(box, by, tiles).centre;
        circle.centre = move_and_slide(circle, by, tiles).centre;
        CAPTURE(round);
        REQUIRE((box.centre.x > box.centre.y && !overlaps(box, tiles)));
        REQUIRE((circle.centre.x > circle.centre.y && !overlaps(circle, tiles)));
    }
    CHECK_FALSE(line_of_sight({20, 12}, {12, 20}, tiles));
    CHECK(cast(Ray{{20, 12}, {-1, 1}}, tiles)->point == Point{16, 16});
}

TEST_CASE("a shape slides along a floor of tiles without catching on their seams") {
    SolidTiles tiles{{}, 8, 8, 12, 4, std::vector<std::uint8_t>(48)};
    std::fill_n(tiles.cells.begin() + 36, 12, 1);
    CHECK(move_and_slide(Box{{10, 18}, {3, 4}}, {50, 30}, tiles) == Moved{{60, 20}, {0, -1}});
    const Moved rolled = move_and_slide(Circle{{10, 18}, 4}, {50, 30}, tiles);
    CHECK(rolled.centre.x == Approx(60));
    CHECK(rolled.centre.y == 20);
    CHECK(rolled.normal == Point{0, -1});
    CHECK(move_and_slide(Box{{10, 26}, {3, 4}}, {0, -10}, tiles).centre == Point{10, 16});
    CHECK(move_and_slide(Circle{{10, 10}, 4}, {NAN, 1}, tiles).centre == Point{10, 10});
}

TEST_CASE("a box that starts a little way into a floor stands on it") {
    SolidTiles tiles{{}, 16, 16, 4, 8};
    for (int cell = 0; cell < 4 * 8; ++cell) tiles.cells.push_back(cell / 4 == 5 ? 1 : 0);
    Box box{{24, 73 + GENERATE(0.01F, 3.0F)}, {5, 7}};
    for (int tick = 0; tick < 10; ++tick) box.centre = move_and_slide(box, {1, 2}, tiles).centre;
    CHECK(box.centre == Point{34, 73});
}

}  // namespace tickline
