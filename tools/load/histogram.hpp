#pragma once

#include <cstdint>
#include <vector>

#include "base/time.hpp"

namespace tickline::load {

// Waits, in whole microseconds. As in HdrHistogram, each power of two is cut into 64 buckets, so a
// quantile is at most 1.6% too high. The bounds are fixed: adding two histograms loses nothing.
class Histogram {
public:
    static constexpr std::uint64_t limit_us = std::uint64_t{1} << 36;  // 19 hours; more is capped.

    struct Bucket {
        std::uint64_t highest_us = 0;  // Never above the maximum, so that too survives a copy.
        std::uint64_t count = 0;
    };

    void record(Duration wait, std::uint64_t times = 1);
    void record(Bucket bucket);
    void add(const Histogram& other);

    [[nodiscard]] std::uint64_t count() const { return count_; }
    [[nodiscard]] double quantile_ms(double share) const;  // 0 when empty.
    [[nodiscard]] double max_ms() const { return static_cast<double>(max_us_) / 1000; }
    [[nodiscard]] std::vector<Bucket> buckets() const;  // Those in use, ascending.

    bool operator==(const Histogram&) const = default;

private:
    std::vector<std::uint64_t> counts_;
    std::uint64_t count_ = 0;
    std::uint64_t max_us_ = 0;
};

}  // namespace tickline::load
