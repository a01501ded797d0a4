#pragma once

#include <algorithm>
#include <array>

#include "base/time.hpp"

namespace tickline {

// The worst delay of the last two seconds' samples, not counting a lone spike: a margin that covers
// whatever keeps happening, and that one hiccup does not inflate.
class RecentPeak {
public:
    void add(Duration sample, Time now) {
        if (used_ == 0 || now - opened_ >= bucket_span) {
            // Only a sample opens a bucket, so an outage leaves the earlier ones in place.
            newest_ = used_ == 0 ? 0 : (newest_ + 1) % buckets_.size();
            used_ = std::min(used_ + 1, buckets_.size());
            opened_ = now;
        } else if (sample <= buckets_[newest_]) {
            return;
        }
        buckets_[newest_] = sample;
        find_peak();
    }

    [[nodiscard]] bool empty() const { return used_ == 0; }
    [[nodiscard]] Duration get() const { return peak_; }

private:
    static constexpr Duration bucket_span = std::chrono::milliseconds{125};

    void find_peak() {
        Duration highest = Duration::min();
        Duration second = Duration::min();
        for (std::size_t i = 0; i < used_; ++i) {
            second = std::max(second, std::min(highest, buckets_[i]));
            highest = std::max(highest, buckets_[i]);
        }
        peak_ = used_ > 1 ? second : highest;
    }

    std::array<Duration, 16> buckets_{};
    std::size_t used_ = 0;
    std::size_t newest_ = 0;
    Time opened_;
    Duration peak_{};
};

}  // namespace tickline
