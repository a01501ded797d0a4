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
//
// A room that a cluster brings has no allocation, so the server claims its place afterwards.
class RoomCounter {
public:
    // How long an allocation has to make its room.
    static constexpr std::chrono::seconds promise_time{60};
    // How long a release or a claim may take to show before it counts as lost, by the sidecar's
    // answer.
    static constexpr std::chrono::seconds accepted_change_time{60};
    static constexpr std::chrono::seconds failed_change_time{10};
    // A room may open before its allocation shows, and is not to be counted twice.
    static constexpr std::chrono::seconds claim_delay{1};

    void see(const GameServer& server, Time now);
    // How much to take off the counter now. It counts as sent from here on.
    std::int64_t settle(std::int64_t running_rooms, Time now);
    // After settle(): how much to add for rooms that the counter lacks, as far as it has capacity.
    std::int64_t claim(Time now);
    void change_failed(Time now) { change_lost_at_ = now + failed_change_time; }

    [[nodiscard]] bool expects_rooms() const { return !promises_.empty(); }

private:
    std::int64_t counter_ = 0;
    std::int64_t capacity_ = 0;
    std::string last_allocated_;
    std::int64_t running_ = 0;
    std::deque<Time> promises_;  // When each runs out, the oldest first.
    std::int64_t releasing_ = 0;
    std::int64_t claiming_ = 0;  // Never together with a release.
    Time claim_at_ = never;
    Time change_lost_at_{};
};

}  // namespace tickline::agones
