#pragma once

#include <deque>

#include "base/time.hpp"
#include "server/agones/sidecar.hpp"

namespace tickline::agones {

// Accounts for the `rooms` counter, which allocations raise and only this server lowers:
//
//     counter = running rooms + promised rooms + releases on their way + what can be released
//
// An update may hide allocations behind a release. In doubt they count as made, so that an error
// holds a place for a minute rather than giving it away twice.
class RoomCounter {
public:
    // How long an allocation has to make its room.
    static constexpr std::chrono::seconds promise_time{60};
    // How long a release may take to show before it counts as lost, by the sidecar's answer.
    static constexpr std::chrono::seconds accepted_release_time{60};
    static constexpr std::chrono::seconds failed_release_time{10};

    void see(const GameServer& server, Time now);
    // How much to take off the counter now. It counts as sent from here on.
    std::int64_t settle(std::int64_t running_rooms, Time now);
    void release_failed(Time now) { release_lost_at_ = now + failed_release_time; }

    [[nodiscard]] bool expects_rooms() const { return !promises_.empty(); }

private:
    std::int64_t counter_ = 0;
    std::string last_allocated_;
    std::int64_t running_ = 0;
    std::deque<Time> promises_;  // When each runs out, the oldest first.
    std::int64_t releasing_ = 0;
    Time release_lost_at_{};
};

}  // namespace tickline::agones
