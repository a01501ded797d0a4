#include "tools/load/latency_meter.hpp"

#include "tests/support/catch.hpp"

namespace tickline::load {

TEST_CASE("inputs that a stall kept from being sent count from when they fell due") {
    constexpr Duration usual = std::chrono::milliseconds{30};
    LatencyMeter meter;
    Histogram waits;
    const auto play = [&](Tick first, Tick end) {
        for (Tick tick = first; tick < end; ++tick) {
            meter.answered(usual, Time{} + duration_of(tick) + usual, waits);
        }
    };
    play(0, 240);
    CHECK(waits.count() == 240);
    CHECK(waits.max_ms() == 30);

    SECTION("when play goes on two seconds later") {
        play(360, 600);
        CHECK(waits.count() == 600);
        CHECK(waits.quantile_ms(0.9) == Approx(1030).epsilon(0.03));
        CHECK(waits.max_ms() == Approx(2030).margin(1));
    }
    SECTION("but not those that are merely under way at the end") {
        meter.abandon(Time{} + duration_of(239) + usual, waits);
        CHECK(waits.count() == 240);
    }
    SECTION("when the client is lost") {
        meter.abandon(Time{} + duration_of(360), waits);
        CHECK(waits.count() == 358);
        CHECK(waits.max_ms() == Approx(2000).margin(1));
    }
}

TEST_CASE("inputs that were never answered have waited since the join") {
    Histogram waits;
    LatencyMeter{Time{}}.abandon(Time{} + duration_of(61), waits);
    CHECK(waits.count() == 60);
    CHECK(waits.max_ms() == Approx(1000).margin(1));
}

}  // namespace tickline::load
