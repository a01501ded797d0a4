#pragma once

#include <optional>

#include "client/recent_peak.hpp"
#include "client/timeline.hpp"

namespace tickline {

// Says when each tick's input falls due: as late as will still reach the server in time.
//
// The server reports how early an input arrived. Added to the time at which that input was sent,
// this gives the tick's deadline on the local clock, whatever the two clocks read and however late
// the report itself is read. Inputs fall due ahead of the earliest recent deadline, by enough for
// the caller's pace and for a repeat or two on a lossy link. The deadlines of a stall are
// forgotten as soon as it is over.
class InputClock {
public:
    // A first guess, from a snapshot that has just arrived. It errs on the early side.
    void start(Tick snapshot_tick, Duration round_trip, Time now);

    // If inputs are `held_back` for lack of newer snapshots, one early report proves a stall.
    void note_arrival(Tick tick, Time sent, Duration lead, Time now, bool held_back = false);
    void note_outcome(bool on_time);
    // On each update. `loss` is the share of datagrams that get lost.
    void advance(float loss, Time now);

    [[nodiscard]] const Timeline& due() const { return due_; }
    [[nodiscard]] Duration lead() const { return lead_; }

private:
    [[nodiscard]] std::optional<Duration> deadline_after_stall(Time now, bool held_back) const;

    Timeline due_;
    RecentPeak earliest_deadline_;  // As negated shifts of due_.
    RecentPeak update_gap_;
    Time updated_ = never;
    Duration caution_{};  // Learnt from late inputs that nothing else explains.
    int late_streak_ = 0;
    Duration lead_{};

    std::array<Duration, 30> latest_deadlines_{};
    std::size_t reports_ = 0;
    std::optional<Time> stall_ended_;
    Duration calm_deadline_{};  // What it was then.
    Time wary_until_ = Time::min();
};

}  // namespace tickline
