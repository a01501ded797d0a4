#pragma once

#include <algorithm>
#include <cmath>

#include "protocol/tick_time.hpp"

namespace tickline {

// Lays ticks out on the local clock, and slides them along it gently enough to go unseen.
class Timeline {
public:
    // How a timeline follows its target in one direction.
    struct Pace {
        double min_rate;  // As a share of real time. The rate grows with the distance.
        double max_rate;
        Duration jump;  // From this far, it goes there at once.
    };

    void start(Tick tick, Time at, Time now) {
        first_tick_ = tick;
        first_time_ = at;
        shift_ = {};
        steered_ = now;
    }

    // The shift that would put `tick` at `at`.
    [[nodiscard]] Duration shift_for(Tick tick, Time at) const {
        return at - (first_time_ + duration_of(tick - first_tick_));
    }
    [[nodiscard]] Duration shift() const { return shift_; }

    void steer(Duration target, Time now, const Pace& earlier, const Pace& later) {
        const Duration elapsed = std::max(Duration{}, now - steered_);
        steered_ = now;
        const Pace& pace = target < shift_ ? earlier : later;
        const Duration distance = std::chrono::abs(target - shift_);
        const double rate =
            std::clamp(distance / std::chrono::duration<double>{0.5}, pace.min_rate, pace.max_rate);
        const Duration step =
            distance >= pace.jump ? distance : std::chrono::duration_cast<Duration>(elapsed * rate);
        shift_ = std::clamp(target, shift_ - step, shift_ + step);
    }

    [[nodiscard]] Time time_of(Tick tick) const {
        return first_time_ + shift_ + duration_of(tick - first_tick_);
    }
    // In ticks after `tick`; negative before it.
    [[nodiscard]] double ticks_since(Tick tick, Time now) const {
        return std::chrono::duration<double>{now - time_of(tick)}.count() * ticks_per_second;
    }
    // The last tick whose time has come.
    [[nodiscard]] Tick tick_at(Time now) const {
        const Tick nearest = first_tick_ + std::llround(ticks_since(first_tick_, now));
        return time_of(nearest) <= now ? nearest : nearest - 1;
    }

private:
    Tick first_tick_ = 0;
    Time first_time_;
    Duration shift_{};
    Time steered_;
};

}  // namespace tickline
