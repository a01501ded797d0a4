#include "games/platformer/rail.hpp"

#include <cmath>

#include "games/platformer/geometry.hpp"

namespace tickline::platformer {

int Rail::cell_count() const {
    return layout == Layout::line ? columns : (2 * columns) + (2 * (rows - 2));
}

Point Rail::cell_centre(int index) const {
    const auto centre = [this](int column, int row) {
        return Point{real(x + (cell * column) + (cell / 2)), real(y + (cell * row) + (cell / 2))};
    };
    const int across = columns - 1;
    const int down = rows - 1;
    if (index <= across) return centre(index, 0);
    if (index <= across + down) return centre(across, index - across);
    if (index <= (2 * across) + down) return centre((2 * across) + down - index, down);
    return centre(0, cell_count() - index);
}

Point Rail::point(float along) const {
    const int index = whole(along);
    const float share = along - real(index);
    const Point from = cell_centre(index);
    const Point to = cell_centre((index + 1) % cell_count());
    return {from.x + ((to.x - from.x) * share), from.y + ((to.y - from.y) * share)};
}

Point Rider::advance(const Ride& ride) {
    const float cells = real(ride.rail.cell_count());
    if (ride.rail.layout == Rail::Layout::loop) {
        // The rules' one step in double precision.
        const double ahead = double{along} + (double{ride.speed} * double{dt});
        along = static_cast<float>(std::fmod(ahead, double{cells}));
        if (along >= cells) along = 0;
        return ride.rail.point(along);
    }
    const float last = cells - 1;
    along += (returning ? -ride.speed : ride.speed) * dt;
    if (along >= last) {
        along = last;
        returning = true;
        return ride.rail.point(last - 0.0001F);
    }
    if (along <= 0) {
        along = 0;
        returning = false;
    }
    return ride.rail.point(along);
}

}  // namespace tickline::platformer
