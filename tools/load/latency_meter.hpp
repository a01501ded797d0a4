#pragma once

#include "protocol/tick_time.hpp"
#include "tools/load/histogram.hpp"

namespace tickline::load {

// One player's input latency, a sample for every tick of time. A client that is stalled, cut off or
// resuming sends no inputs, and to leave those out would hide the worst moments of a test. So each
// counts as waiting from when it fell due until a later input is answered.
class LatencyMeter {
public:
    explicit LatencyMeter(Time joined = never) : joined_(joined) {}

    void answered(Duration latency, Time now, Histogram& waits) {
        if (last_due_ != never) count_waiting(last_due_, now - latency, now, waits);
        waits.record(latency);
        last_due_ = now - latency;
        last_latency_ = latency;
    }

    // For a client that leaves or is lost. Its unanswered inputs have waited at least until now.
    // Those that are not yet overdue are left out, since they would pass for quick ones.
    void abandon(Time now, Histogram& waits) const {
        const Time since = last_due_ != never ? last_due_ : joined_;
        if (since != never) count_waiting(since, now - last_latency_, now, waits);
    }

private:
    static void count_waiting(Time after, Time end, Time now, Histogram& waits) {
        // Half a tick of slack, since a client's clock speeds up and slows down.
        for (Time due = after + tick_duration; due + (tick_duration / 2) < end;
             due += tick_duration) {
            waits.record(now - due);
        }
    }

    Time joined_;
    Time last_due_ = never;
    Duration last_latency_{};
};

}  // namespace tickline::load
