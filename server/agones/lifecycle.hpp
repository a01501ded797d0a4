#pragma once

#include <vector>

#include "server/agones/room_counter.hpp"

namespace tickline::agones {

struct LocalState {
    std::int64_t rooms = 0;
    bool ticking = true;
    bool draining = false;
    bool clustered = false;  // Rooms that come with no allocation are added to the counter.
};

// Decides what to tell the sidecar. It does no I/O and reads no clock.
//
// Going back to Ready, or shutting down, would lose an allocation made at the same moment. So the
// server first takes off the `accepting` label that allocations select on. The view that confirms
// this also shows every allocation that got in before, and none can follow.
//
// The autoscaler counts free capacity whatever the labels say, so a server that retires also lowers
// its capacity to its count. That too waits for the label: Agones cuts a count down to the
// capacity.
class Lifecycle {
public:
    static constexpr std::chrono::seconds ping_period{1};
    static constexpr std::chrono::seconds repeat_period{3};  // Of a change that has not shown.
    static constexpr std::chrono::seconds quiet_period{10};  // Without a view, before it asks.

    void see(const GameServer& server, Time now);
    // The answer to a describe() that was sent at `asked`.
    void see_answer(const GameServer& server, Time asked, Time now);
    // The requests to send now, in order. Call it several times a second.
    std::vector<Request> advance(const LocalState& local, Time now);
    // The request had no answer, or not 200. It may have taken effect all the same.
    void failed(const Request& request, Time now);

    [[nodiscard]] const std::optional<GameServer>& view() const { return view_; }
    // The server is outdated, and no allocation can still bring it a room.
    [[nodiscard]] bool should_drain() const;

private:
    [[nodiscard]] std::optional<Request> next_change(const GameServer& view,
                                                     const LocalState& local);

    std::optional<GameServer> view_;
    RoomCounter room_counter_;
    // One change at a time, repeated until it shows, so that no view predates a change in flight.
    std::optional<Request> change_;
    Time repeat_at_{};
    Time ping_at_{};
    Time ask_at_{};
    Time seen_at_{};
    std::optional<std::int64_t> full_capacity_;  // While it is lowered: a drain can be cancelled.
};

}  // namespace tickline::agones
