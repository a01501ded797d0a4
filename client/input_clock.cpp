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

// A stall is over once the latest reports are all early by more than they differ. The earlier they
// are, the fewer it takes: 6 at 100 ms, and 30 at 20 ms.
constexpr Duration::rep min_calm_reports = 6;
constexpr Duration calm_evidence = 600ms;
constexpr Duration settling_time = 300ms;  // The first of them may still bear its mark.
// One that is soon followed by another may be the link's habit, and the lead has to cover that.
constexpr Duration relapse_time = 2s;
constexpr Duration wary_time = 30s;

// A late input costs a correction and an early one only a little lag, so hurry but relax slowly.
constexpr Timeline::Pace input_hurry{.min_rate = 0.1, .max_rate = 0.25, .jump = 60ms};
constexpr Timeline::Pace input_relax{.min_rate = 0.02, .max_rate = 0.2, .jump = 400ms};
constexpr Timeline::Pace input_leap{.min_rate = 1, .max_rate = 1, .jump = 0ms};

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
    reports_ = 0;
    stall_ended_.reset();
}

void InputClock::note_arrival(Tick tick, Time sent, Duration lead, Time now, bool held_back) {
    const Duration deadline = -due_.shift_for(tick, sent + lead);
    latest_deadlines_[reports_++ % latest_deadlines_.size()] = deadline;
    earliest_deadline_.add(deadline, now);
    if (const auto calm = deadline_after_stall(now, held_back)) {
        earliest_deadline_ = {};
        earliest_deadline_.add(*calm, now);
        calm_deadline_ = *calm;
        stall_ended_ = now;
    } else if (stall_ended_ && now - *stall_ended_ < relapse_time &&
               earliest_deadline_.get() > calm_deadline_ + 2 * tick_duration) {
        wary_until_ = now + wary_time;
    }
}

std::optional<Duration> InputClock::deadline_after_stall(Time now, bool held_back) const {
    const std::size_t kept = latest_deadlines_.size();
    const Duration newest = latest_deadlines_[(reports_ - 1) % kept];
    if (held_back && earliest_deadline_.get() - newest >= calm_evidence / min_calm_reports)
        return newest;
    const Duration least_gain =
        now < wary_until_ ? input_relax.jump : calm_evidence / std::ssize(latest_deadlines_);
    Duration earliest = Duration::min();
    Duration latest = Duration::max();
    for (std::size_t count = 1; count <= std::min(reports_, kept); ++count) {
        const Duration deadline = latest_deadlines_[(reports_ - count) % kept];
        earliest = std::max(earliest, deadline);
        latest = std::min(latest, deadline);
        const Duration gain = earliest_deadline_.get() - earliest;
        if (gain < std::max(least_gain, earliest - latest)) break;
        const auto reports = static_cast<Duration::rep>(count);
        if (reports >= min_calm_reports && gain * reports >= calm_evidence) return earliest;
    }
    return std::nullopt;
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
    const bool settles = stall_ended_ && now - *stall_ended_ < settling_time;
    due_.steer(target, now, input_hurry, settles ? input_leap : input_relax);
}

}  // namespace tickline
