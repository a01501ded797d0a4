#pragma once

#include <functional>

#include "client/input_clock.hpp"
#include "client/input_log.hpp"
#include "client/stats.hpp"
#include "protocol/snapshot/input_message.hpp"
#include "protocol/snapshot/input_report.hpp"

namespace tickline {

// A player's inputs during one epoch: stamps each with its tick when it falls due, repeats it while
// it may still be of use, and learns from the server's reports.
class InputSender {
public:
    // All three outlive it; `observer` may be null.
    InputSender(const InputLayout& layout, ClientStats& stats, ClientObserver* observer)
        : layout_(layout), stats_(stats), observer_(observer) {}

    void on_snapshot(Tick tick, const InputReport& report, Time now);
    // Asks `source` for each tick that has fallen due. False if none has.
    bool stamp(const std::function<Input(Tick)>& source, float loss, Time now);
    [[nodiscard]] Time next_due() const;

    // Fills in the runs, which end at log().newest().
    void write(InputMessage& message) const;

    [[nodiscard]] const InputLog& log() const { return log_; }
    // How much of the way from `tick` to the next has passed, from 0 to 1.
    [[nodiscard]] float share_after(Tick tick, Time now) const;

private:
    [[nodiscard]] Tick last_playable_tick() const;
    void sample_round_trip(Duration sample);
    void sample_latency(Tick included, Time now);

    const InputLayout& layout_;
    ClientStats& stats_;
    ClientObserver* observer_;
    InputClock clock_;
    Duration snapshot_gap_{};       // The latest, which on a slow link is more than a tick.
    Duration latest_round_trip_{};  // It rises by a tick at a time, so a stall adds little.
    Tick snapshot_tick_ = -1;
    Tick first_tick_ = -1;
    Tick received_tick_ = -1;  // The newest input that has reached the server.
    Tick kept_tick_ = -1;      // The same, but for those that came too early for it to keep.
    Tick news_tick_ = -1;      // The snapshot that last moved received_tick_, or started the clock.
    Tick sampled_tick_ = -1;
    InputLog log_;
};

}  // namespace tickline
