#pragma once

#include "tools/load/histogram.hpp"

namespace tickline::load {

// One player's input latency, a sample for every tick of time. A client that is stalled, cut off or
// resuming sends no inputs, and to leave those out would hide the worst moments of a test. So each
// counts as waiting from when it fell due until a later input is answered.
class LatencyMeter {
public:
    void answered(Duration latency, Time now, Histogram& waits) {
        count_unsent_before(now - latency, now, waits);
        waits.record(latency);
        last_due_ = now - latency;
    }

    // For a client that is lost. Its inputs have waited at least until now.
    void abandon(Time now, Histogram& waits) const { count_unsent_before(now, now, waits); }

private:
    void count_unsent_before(Time end, Time now, Histogram& waits) const {
        if (last_due_ == never) return;
        // Half a tick of slack, since a client's clock speeds up and slows down.
        for (Time due = last_due_ + tick_duration; due + (tick_duration / 2) < end;
             due += tick_duration) {
            waits.record(now - due);
        }
    }

    Time last_due_ = never;
};

}  // namespace tickline::load
