#include "server/agones/room_counter.hpp"

#include <algorithm>

namespace tickline::agones {

void RoomCounter::see(const GameServer& server, Time now) {
    const std::int64_t rise = server.rooms.value_or(0) - counter_;
    counter_ += rise;
    const bool marked = server.last_allocated != last_allocated_;
    last_allocated_ = server.last_allocated;
    if (marked || rise > 0) {
        const std::int64_t allocations = std::max<std::int64_t>(1, rise + releasing_);
        promises_.insert(promises_.end(), static_cast<std::size_t>(allocations),
                         now + promise_time);
        releasing_ = 0;
    } else {
        releasing_ = std::max<std::int64_t>(0, releasing_ + rise);
    }
    // Only a view this late shows that a release was lost. Time alone does not: the watch may be
    // down.
    if (now >= release_lost_at_) releasing_ = 0;
}

std::int64_t RoomCounter::settle(std::int64_t running_rooms, Time now) {
    for (; running_ < running_rooms && !promises_.empty(); ++running_) promises_.pop_front();
    running_ = running_rooms;
    // A room may open before its allocation shows, which then promises nothing further.
    const std::int64_t spare = counter_ - running_ - releasing_;
    while (!promises_.empty() && (promises_.front() <= now || std::ssize(promises_) > spare)) {
        promises_.pop_front();
    }
    if (releasing_ > 0 || spare <= std::ssize(promises_)) return 0;
    releasing_ = spare - std::ssize(promises_);
    release_lost_at_ = now + accepted_release_time;
    return releasing_;
}

}  // namespace tickline::agones
