#include "server/agones/room_counter.hpp"

#include <algorithm>

namespace tickline::agones {

void RoomCounter::see(const GameServer& server, Time now) {
    const std::int64_t rise = server.rooms.value_or(0) - counter_;
    counter_ += rise;
    capacity_ = server.capacity;
    const std::int64_t claimed = std::clamp<std::int64_t>(rise, 0, claiming_);
    claiming_ -= claimed;
    const bool marked = server.last_allocated != last_allocated_;
    last_allocated_ = server.last_allocated;
    if (marked || rise > claimed) {
        const std::int64_t allocations = std::max<std::int64_t>(1, rise + releasing_);
        promises_.insert(promises_.end(), static_cast<std::size_t>(allocations),
                         now + promise_time);
        releasing_ = 0;
    } else {
        releasing_ = std::max<std::int64_t>(0, releasing_ + rise - claimed);
    }
    // Only a view this late shows that a release was lost. Time alone does not: the watch may be
    // down.
    if (now >= change_lost_at_) releasing_ = claiming_ = 0;
}

std::int64_t RoomCounter::settle(std::int64_t running_rooms, Time now) {
    for (; running_ < running_rooms && !promises_.empty(); ++running_) promises_.pop_front();
    running_ = running_rooms;
    // A room may open before its allocation shows, which then promises nothing further.
    const std::int64_t spare = counter_ - running_ - releasing_;
    while (!promises_.empty() && (promises_.front() <= now || std::ssize(promises_) > spare)) {
        promises_.pop_front();
    }
    if (releasing_ > 0 || claiming_ > 0 || spare <= std::ssize(promises_)) return 0;
    releasing_ = spare - std::ssize(promises_);
    change_lost_at_ = now + accepted_change_time;
    return releasing_;
}

std::int64_t RoomCounter::claim(Time now) {
    const std::int64_t lacking = std::min(running_, capacity_) - counter_;
    if (lacking <= 0 || releasing_ > 0 || claiming_ > 0) {
        claim_at_ = never;
        return 0;
    }
    claim_at_ = std::min(claim_at_, now + claim_delay);
    if (now < claim_at_) return 0;
    change_lost_at_ = now + accepted_change_time;
    return claiming_ = lacking;
}

}  // namespace tickline::agones
