#include "client/impairment.hpp"

#include <algorithm>

#include "tests/support/catch.hpp"

namespace tickline {
namespace {

using namespace std::chrono_literals;

// The delay of each datagram that gets through.
std::vector<Duration> delays_through(const Impairment& impairment, int count) {
    DelayLine line{impairment};
    std::vector<Duration> delays;
    const std::array<std::uint8_t, 3> bytes{1, 2, 3};
    for (int i = 0; i < count; ++i) {
        line.push(bytes, Time{});
        if (const auto* datagram = line.pop(never)) delays.push_back(datagram->due - Time{});
    }
    return delays;
}

}  // namespace

TEST_CASE("each way gets half the latency, and all of the jitter and the loss") {
    const std::vector<Duration> delays = delays_through({150ms, 20ms, 0.05}, 10'000);
    CHECK(delays.size() == Approx(9500).margin(100));
    CHECK(std::ranges::min(delays) / 1.0ms == Approx(65).margin(0.1));
    CHECK(std::ranges::max(delays) / 1.0ms == Approx(85).margin(0.1));
}

TEST_CASE("no loss loses nothing, and full loss everything") {
    CHECK(delays_through({.loss = 0}, 1000).size() == 1000);
    CHECK(delays_through({.loss = 1}, 1000).empty());
}

TEST_CASE("an impairment follows its seed") {
    CHECK(delays_through({0ms, 9ms, 0.3, 7}, 50) == delays_through({0ms, 9ms, 0.3, 7}, 50));
    CHECK(delays_through({0ms, 9ms, 0.3, 7}, 50) != delays_through({0ms, 9ms, 0.3, 8}, 50));
}

TEST_CASE("without jitter a line keeps the order, holds until due, and has a limit") {
    DelayLine line{{.latency = 20ms}};
    for (std::uint64_t i = 0; i < DelayLine::max_datagrams + 5; ++i) line.push({}, Time{}, i);
    CHECK(line.size() == DelayLine::max_datagrams);
    CHECK(line.pop(Time{9ms}) == nullptr);
    for (std::uint64_t i = 0; i < 100; ++i) REQUIRE(line.pop(Time{10ms})->label == i);
}

}  // namespace tickline
