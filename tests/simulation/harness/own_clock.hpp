#pragma once

#include "base/time.hpp"

namespace tickline::simulation {

// A machine's clock, which shows the match's time until it is set.
class OwnClock {
public:
    // From `now` on it runs faster by `drift`: 0.05 is 5%.
    void set(Time now, Time shown, double drift) {
        since_ = now;
        shown_ = shown;
        drift_ = drift;
    }

    [[nodiscard]] Time at(Time now) const {
        return shown_ + (now - since_) + std::chrono::ceil<Duration>((now - since_) * drift_);
    }
    // When it will have reached that time.
    [[nodiscard]] Time when(Time shown) const {
        if (shown == never) return never;
        if (shown <= shown_) return since_;
        if (drift_ == 0) return since_ + (shown - shown_);
        return since_ + std::chrono::ceil<Duration>((shown - shown_) / (1 + drift_)) + Duration{1};
    }

private:
    Time since_;
    Time shown_;
    double drift_ = 0;
};

}  // namespace tickline::simulation
