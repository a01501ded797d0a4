#include "tests/simulation/common.hpp"

namespace tickline::simulation {

TEST_CASE("256 players share a room, and none is starved of news of another") {
    const std::string level = GENERATE("arena", "ship");
    CAPTURE(level);
    Match match{{.level = level}};
    Actor& viewer = match.join({.link = {60ms}});
    while (match.actors().size() < max_players) {
        ActorOptions extra{.predicts = false, .draws = false, .link = {20ms}};
        // Most take little, only to keep this test quick.
        if (match.actors().size() % 32 != 0) extra.client.max_bytes_per_second = 2000;
        match.add(extra);
    }
    match.run_for(1500ms);
    REQUIRE(match.room()->players.size() == max_players);

    const ClientStats second = measure(match, viewer, 1s);
    CHECK(second.snapshots >= 59);
    CHECK(second.inputs_late == 0);
    CHECK(viewer.client().roster().size() == max_players);
    CHECK(viewer.frame()->scene.players.size() == max_players);
    CHECK(viewer.stalest_entity() < 60);

    Actor& one_too_many = match.add();
    match.run_for(200ms);
    CHECK(one_too_many.client().close_reason() == wire::CloseReason::room_full);
}

TEST_CASE("on a real link, a snapshot of sixteen busy bots takes under 100 bytes") {
    Match match;
    Actor& viewer = match.join({.play = Play::like_a_bot, .link = {100ms, 20ms, 0.02}});
    for (int i = 0; i < 15; ++i) {
        match.add({.predicts = false, .draws = false, .play = Play::like_a_bot});
    }
    match.run_for(2s);
    const ClientStats seconds = measure(match, viewer, 4s);
    CHECK(seconds.snapshots >= 220);
    CHECK(seconds.snapshot_bytes < 100 * seconds.snapshots);
}

TEST_CASE("a narrow link gets fewer snapshots, not a growing queue") {
    const auto seed = GENERATE(range(0U, 5U / thrift));
    Match match{{.seed = seed}};
    Actor& narrow = match.join({.link = {40ms}});
    for (int i = 0; i < 15; ++i) match.add({.predicts = false, .draws = false});
    match.run_for(2s);
    const std::uint32_t rate = GENERATE(1600U, 2400U);
    CAPTURE(seed, rate);
    REQUIRE(measure(match, narrow, 1s).snapshot_bytes > rate * 3 / 2);
    narrow.down.faults.bytes_per_second = rate;

    // What was sent before the server could know may take this long to pass.
    match.run_for(15s);
    double backlogs_ms = 0;
    for (int second = 0; second < 12; ++second) {
        const std::uint64_t snapshots = measure(match, narrow, 1s).snapshots;
        CHECK(snapshots >= 2);
        CHECK(snapshots < 45);
        const double backlog_ms = in_ms(narrow.down.backlog(match.now()));
        CHECK(backlog_ms < 1200);
        backlogs_ms += backlog_ms;
    }
    CHECK(backlogs_ms / 12 < 350);
    CHECK(narrow.stats().resumes == 0);
    narrow.heal();
    match.converge();
}

TEST_CASE("a client's byte budget is kept") {
    Match match;
    ActorOptions options;
    options.client.max_bytes_per_second = 6000;
    Actor& frugal = match.join(options);
    for (int i = 0; i < 40; ++i) match.add({.predicts = false, .draws = false});
    match.run_for(2s);
    const ClientStats seconds = measure(match, frugal, 4s);
    CHECK(seconds.snapshot_bytes / 4 <= 6300);
    CHECK(seconds.snapshot_bytes / 4 >= 3000);
}

}  // namespace tickline::simulation
