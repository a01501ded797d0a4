#include "client/input_clock.hpp"

namespace tickline {
namespace {

using namespace std::chrono_literals;

constexpr Duration safety_margin = 2ms;  // Reports are rounded to a millisecond.
constexpr Duration first_guess_margin = duration_of(3);
constexpr Duration max_update_gap = 250ms;

// Caution settles where one input in 500 is late.
constexpr Duration caution_step = 2ms;
constexpr Duration caution_decay = caution_step / 500;
constexpr Duration max_caution = duration_of(2);
constexpr int max_stray_streak = 2;  // More in a row is an outage, which no lead would have helped.

// So many far too early in a row mean that the server has stood still, and older deadlines are
// void.
constexpr int stall_streak = 6;

// A late input costs a correction and an early one only a little lag, so hurry but relax slowly.
constexpr Timeline::Pace input_hurry{.min_rate = 0.1, .max_rate = 0.25, .jump = 60ms};
constexpr Timeline::Pace input_relax{.min_rate = 0.02, .max_rate = 0.2, .jump = 400ms};

// How many later datagrams have to be in time too, for one of them nearly always to arrive.
Tick repeats_for(float loss) {
    constexpr float tolerated = 0.002F;
    constexpr Tick max_repeats = 4;
    Tick repeats = 0;
    float all_lost = loss;
    for (; all_lost > tolerated && repeats < max_repeats; ++repeats) all_lost *= loss;
    return repeats;
}

}  // namespace

void InputClock::start(Tick snapshot_tick, Duration round_trip, Time now) {
    lead_ = first_guess_margin + update_gap_.get();
    due_.start(snapshot_tick, now - round_trip - lead_, now);
    earliest_deadline_ = {};
    early_streak_ = 0;
}

void InputClock::note_arrival(Tick tick, Time sent, Duration lead, Time now) {
    const Duration deadline = -due_.shift_for(tick, sent + lead);
    const bool far_early = deadline <= earliest_deadline_.get() - input_relax.jump;
    early_streak_ = far_early ? early_streak_ + 1 : 0;
    if (early_streak_ == stall_streak) earliest_deadline_ = {};
    earliest_deadline_.add(deadline, now);
}

void InputClock::note_outcome(bool on_time) {
    if (!on_time) {
        late_streak_ = std::min(late_streak_ + 1, max_stray_streak + 1);
        return;
    }
    const bool stray = late_streak_ > 0 && late_streak_ <= max_stray_streak;
    caution_ += stray ? caution_step : -caution_decay;
    caution_ = std::clamp(caution_, Duration{}, max_caution);
    late_streak_ = 0;
}

void InputClock::advance(float loss, Time now) {
    // An input waits for the next update. Allowing for the whole gap, not the wait that was seen,
    // keeps the lead from chasing the phase of a caller that wakes once a tick.
    if (updated_ != never) update_gap_.add(std::min(now - updated_, max_update_gap), now);
    updated_ = now;

    Duration target = due_.shift();
    if (!earliest_deadline_.empty()) {
        lead_ = safety_margin + update_gap_.get() + duration_of(repeats_for(loss)) + caution_;
        target = -earliest_deadline_.get() - lead_;
    }
    due_.steer(target, now, input_hurry, input_relax);
}

}  // namespace tickline
