#include "client/input_clock.hpp"

#include "tests/support/catch.hpp"

namespace tickline {

TEST_CASE("the input clock follows a server that stood still at once, but not a few odd reports") {
    using namespace std::chrono_literals;
    InputClock clock;
    clock.start(0, 0ms, Time{});
    Tick tick = 0;
    const auto report = [&](int count, Duration lead) {
        for (int i = 0; i < count; ++i) {
            const Time now = Time{} + duration_of(++tick);
            clock.note_arrival(tick, now, lead, now);
            clock.advance(0, now);
        }
        return std::chrono::duration<double, std::milli>{clock.due().shift()}.count();
    };
    const double settled = report(600, 20ms);
    report(5, 2020ms);
    report(1, 20ms);
    CHECK(report(5, 2020ms) == Approx(settled).margin(1));
    CHECK(report(1, 2020ms) == Approx(settled + 2000).margin(1));
}

}  // namespace tickline
