#include "server/rooms/placement.hpp"

#include <algorithm>

#include "server/rooms/names.hpp"
#include "tickline/state.hpp"

namespace tickline {

RoomPlacement::RoomPlacement(std::size_t threads)
    : threads_(threads), entries_(threads > 1 ? std::size_t{1} << 15 : 1) {
    static_assert(std::atomic<Entry>::is_always_lock_free);
}

RoomPlacement::Hold RoomPlacement::hold(std::string_view room) {
    const std::string key = name_key(room);
    const auto hash = hash_bytes({reinterpret_cast<const std::uint8_t*>(key.data()), key.size()});
    std::atomic<Entry>& entry = entries_[hash % entries_.size()];
    Entry before = entry.load();
    Entry after;
    do {
        after = {before.holds == 0 ? least_loaded() : before.thread, before.holds + 1};
    } while (!entry.compare_exchange_weak(before, after));
    if (before.holds == 0) ++threads_[after.thread].names;
    return {*this, entry};
}

RoomPlacement::Hold::Hold(const Hold& other) : placement_(other.placement_), entry_(other.entry_) {
    if (entry_ == nullptr) return;
    Entry before = entry_->load();
    while (!entry_->compare_exchange_weak(before, {before.thread, before.holds + 1})) continue;
}

RoomPlacement::Hold::~Hold() {
    if (entry_ == nullptr) return;
    Entry before = entry_->load();
    while (!entry_->compare_exchange_weak(before, {before.thread, before.holds - 1})) continue;
    if (before.holds == 1) --placement_->threads_[before.thread].names;
}

double RoomPlacement::Thread::rooms() const {
    return std::max(names - load.forwardings, 0);
}

// What is measured comes late, and a new room has yet to fill. So a thread's share of the rooms
// counts as much as its share of the load, or a rush of new rooms would all go to one thread.
std::uint32_t RoomPlacement::least_loaded() const {
    constexpr double negligible_load = 0.05;
    double all_load = negligible_load;
    double all_rooms = 1;
    for (const Thread& thread : threads_) {
        all_load += thread.load.share_of_core;
        all_rooms += thread.rooms();
    }
    const auto burden = [&](const Thread& thread) {
        return std::pair{thread.load.overloaded.load(),
                         (thread.load.share_of_core / all_load) + (thread.rooms() / all_rooms)};
    };
    return static_cast<std::uint32_t>(std::ranges::min_element(threads_, {}, burden) -
                                      threads_.begin());
}

}  // namespace tickline
