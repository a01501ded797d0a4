#include "tools/load/histogram.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/catch.hpp"
#include "tickline/math.hpp"

namespace tickline::load {

TEST_CASE("a quantile is never too low, and at most 1.6% too high") {
    const auto seed = GENERATE(range(1U, 6U));
    CAPTURE(seed);
    Random random{seed * 0x9E3779B1};
    std::vector<double> waits_ms;
    Histogram histogram;
    for (int i = 0; i < 2000; ++i) {
        const std::uint32_t us = random.below(2U << random.below(28));
        histogram.record(std::chrono::microseconds{us});
        waits_ms.push_back(us / 1000.0);
    }
    std::ranges::sort(waits_ms);
    for (const double share : {0.25, 0.5, 0.9, 0.99, 0.999}) {
        const double exact = waits_ms[static_cast<std::size_t>(std::ceil(share * 2000)) - 1];
        CHECK(histogram.quantile_ms(share) >= exact);
        CHECK(histogram.quantile_ms(share) <= exact * 1.016);
    }
    CHECK(histogram.max_ms() == waits_ms.back());
}

TEST_CASE("adding histograms gives the histogram of all their waits") {
    Histogram low;
    Histogram high;
    Histogram all;
    for (int ms = 0; ms < 500; ++ms) {
        (ms < 100 ? low : high).record(std::chrono::milliseconds{ms});
        all.record(std::chrono::milliseconds{ms});
    }
    low.add(high);
    CHECK(low == all);
}

TEST_CASE("a wait outside a histogram's range counts at the nearer end") {
    Histogram histogram;
    histogram.record(std::chrono::seconds{-1});
    histogram.record(std::chrono::hours{1000});
    CHECK(histogram.quantile_ms(0.5) == 0);
    CHECK(histogram.max_ms() == Histogram::limit_us / 1000.0);
}

}  // namespace tickline::load
