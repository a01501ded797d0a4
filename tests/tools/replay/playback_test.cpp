#include "tools/replay/playback.hpp"

#include "tests/journal_rig/match.hpp"
#include "tests/support/catch.hpp"
#include "tools/replay/moment.hpp"

namespace tickline::test {

TEST_CASE("a moment is a tick, or a time from the recording's start") {
    CHECK(parse_moment("5400", 100) == 5400);
    CHECK(parse_moment("1:30", 100) == 5500);
    CHECK(parse_moment("90s", 100) == 5500);
    CHECK(parse_moment("1.5m", 100) == 5500);
    CHECK(parse_moment("1:02:03.5", 0) == 223410);
    for (const char* text : {"", "-1", "1.5", "1:60", "1:", ":5", "1:2:3:4", "nans", "1e9s", "5 s",
                             "99999999999999999999", "99999999999999h"}) {
        CAPTURE(text);
        CHECK_FALSE(parse_moment(text, 0));
    }
    CHECK(format_length(5400) == "1:30.0");
    CHECK(format_length(223410) == "1:02:03.5");
}

TEST_CASE("playback moves at its speed, between ticks too, and stays at the end or loops") {
    const std::vector<std::uint8_t> bytes =
        record([](DriftServer& server, DriftRoom&) { server.run(1000); });
    const Excerpt excerpt{.file = std::make_unique<MemorySource>(bytes), .from = 700, .to = 900};
    const auto x_after = [&](int frames, PlaybackSettings settings) {
        Playback playback{excerpt, drift_games(), settings};
        for (int frame = 0; frame < frames; ++frame) playback.next_frame();
        return playback.scene().entities.at(0).position.x;
    };
    CHECK(x_after(10, {.speed = 0}) == 700);
    CHECK(x_after(9, {.speed = 0.25}) == 702.25);
    CHECK(x_after(10, {.speed = 1}) == 710);
    CHECK(x_after(10, {.speed = 8}) == 780);
    CHECK(x_after(50, {.speed = 150}) == 900);
    CHECK(x_after(4, {.speed = 150, .loop = true}) == 850);
}

}  // namespace tickline::test
