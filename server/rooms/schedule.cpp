#include "server/rooms/schedule.hpp"

#include <algorithm>

namespace tickline {

const Schedule::Slice& Schedule::add(Room& room, Time now) {
    const auto emptiest =
        std::ranges::min_element(slices_, {}, [](const Slice& each) { return each.rooms.size(); });
    Slice& slice = *emptiest;
    if (slice.rooms.empty()) {
        const Duration phase = tick_duration * (emptiest - slices_.begin()) / std::ssize(slices_);
        // A whole second holds whole ticks, so slices started at any time keep their spacing.
        slice.origin = std::chrono::floor<std::chrono::seconds>(now - phase) + phase;
        slice.ticks = ((now - slice.origin) / tick_duration) + 1;
        slice.deadline = slice.origin + duration_of(slice.ticks);
    }
    slice.rooms.push_back(&room);
    return slice;
}

void Schedule::remove(Room& room) {
    for (Slice& slice : slices_) {
        std::erase(slice.rooms, &room);
        if (slice.rooms.empty()) slice.deadline = never;
    }
}

Schedule::Slice& Schedule::next() {
    return *std::ranges::min_element(slices_, {}, &Slice::deadline);
}

Tick Schedule::pass(Slice& slice, Time now) {
    const Tick behind = (now - slice.deadline) / tick_duration;
    const Tick skipped = behind > max_catch_up ? behind : 0;
    slice.ticks += 1 + skipped;
    slice.deadline = slice.origin + duration_of(slice.ticks);
    return skipped;
}

}  // namespace tickline
