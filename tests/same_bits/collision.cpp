#include "tests/same_bits/collision.hpp"

#include "tickline/collision.hpp"
#include "tickline/state.hpp"

namespace tickline {

std::uint64_t hash_of_collisions(std::uint32_t seed) {
    Random random{seed * 2654435761U};
    const auto point = [&](float low, float span) {
        return Point{low + (random.unit() * span), low + (random.unit() * span)};
    };
    SolidTiles tiles{point(-5, 10), 12, 7, 8, 12};
    for (int i = 0; i < 8 * 12; ++i) tiles.cells.push_back(random.below(6) == 0 ? 1 : 0);
    const Box box{point(0, 90), point(1, 9)};
    const Circle circle{point(0, 90), box.half.x};
    const Point by = point(-40, 80);
    const Point eye = point(0, 90);

    StateWriter out;
    for (const Moved& moved : {move_and_slide(box, by, tiles), move_and_slide(circle, by, tiles)}) {
        out(moved.centre, moved.normal);
    }
    for (const auto& hit : {cast({eye, by}, tiles), cast({eye, box.centre - eye + box.half}, box),
                            cast({eye, circle.centre - eye + point(0, 1)}, circle)}) {
        if (hit) out(hit->distance, hit->point, hit->normal);
    }
    out(line_of_sight(eye, box.centre, tiles), overlaps(box, circle), overlaps(box, tiles),
        overlaps(circle, tiles));
    return out.hash();
}

}  // namespace tickline
