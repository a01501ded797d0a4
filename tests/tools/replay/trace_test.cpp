#include "tools/replay/trace.hpp"

#include "recording/summary.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/replay/hideout.hpp"
#include "tools/replay/playback.hpp"

namespace tickline::test {
namespace {

std::vector<std::uint8_t> short_evening() {
    FakeDisk disk;
    HideoutRoom room{disk};
    room.join({.name = "Ada", .data = "scout", .trusted = "rank 3"});
    room.join({.name = "Bo\"t\n", .bot = true});
    room.run(1);
    room.run(2, true);
    room.hold(0, {3, {110}});
    room.command(1, "earn");
    room.run(1);
    room.hold(0, {});
    room.restart();
    room.command(0, "win");
    room.run(1);
    room.stop(RoomEnd::closed);
    return disk.bytes(disk.paths(".tlr").at(0));
}

std::string trace_of(Tick from, Tick to, const std::vector<std::string>& fields, bool flawed) {
    const std::vector<std::uint8_t> bytes = short_evening();
    const MemorySource source{bytes};
    Replay replay{source, hideout_games(flawed)};
    replay.seek(from);
    std::string text = "\n";
    try {
        write_trace(replay, to, fields, [&](const std::string& line) { text += line + '\n'; });
    } catch (const RecordingError& error) {
        text += error.what();
    }
    return text;
}

}  // namespace

TEST_CASE("a trace has joins, commands, inputs with what was seen, and the fields that change") {
    CHECK(trace_of(0, 99, {}, false) == R"(
0 level   "cellar"
0 state   hiders.size = 0
0 state   results_left = 0
1 join    0 "Ada" data="scout" trusted="rank 3"
1 join    1 "Bo\"t\n" bot
1 input   0 "Ada" - seen=0 (saw tick 1.00)
1 input   1 "Bo\"t\n" - seen=0 (saw tick 1.00)
1 state   hiders.size = 2
1 state   hiders[0].x = 0
1 state   hiders[0].gold = 0
1 state   hiders[1].x = 1
1 state   hiders[1].gold = 0
2 held    no step
3 held    no step
4 command 1 "Bo\"t\n" "earn"
4 input   0 "Ada" right+fire seen=110 (saw tick -2.60)
4 input   1 "Bo\"t\n" - seen=0 (saw tick 4.00)
4 remark  "paid"
4 state   hiders[0].x = 0.5
4 state   hiders[1].gold = 7
4 restart a new world
4 level   "cellar"
4 player  0 "Ada"
4 player  1 "Bo\"t\n" bot
4 state   hiders.size = 2
4 state   hiders[0].x = 0
4 state   hiders[0].gold = 0
4 state   hiders[1].x = 1
4 state   hiders[1].gold = 0
4 state   results_left = 0
5 command 0 "Ada" "win"
5 input   0 "Ada" - seen=0 (saw tick 5.00)
5 input   1 "Bo\"t\n" - seen=0 (saw tick 5.00)
5 round   1 is over "Found."
5 state   results_left = 60
)");
}

TEST_CASE("a trace keeps to its fields, and shows the step that diverges") {
    const std::string text = trace_of(3, 99, {"hiders[1].g"}, true);
    CHECK_THAT(text, ContainsSubstring("4 state   hiders[1].gold = 14\ndiverges at tick 4"));
    CHECK_THAT(text, !ContainsSubstring(".x"));
}

TEST_CASE("a summary and a playback know of bots, teams, held ticks and restarts") {
    const std::vector<std::uint8_t> bytes = short_evening();
    const RecordingSummary summary = verify_recording(MemorySource{bytes}, hideout_games());
    CHECK(summary.players == std::vector<std::string>{"Ada"});
    CHECK(summary.bots.size() == 1);
    CHECK(summary.teams == std::vector<std::string>{"red", "blue"});
    CHECK(summary.commands == 2);
    CHECK(summary.held_ticks == 2);
    CHECK(summary.restarts == 1);

    const Excerpt excerpt{.file = std::make_unique<MemorySource>(bytes)};
    Playback playback{excerpt, hideout_games(), {}};
    playback.next_frame();
    playback.next_frame();
    CHECK(playback.replay().tick() == 4);
    CHECK(playback.remarks().size() == 1);
    const std::uint32_t jumps = playback.replay().jumps();
    playback.next_frame();
    CHECK(playback.replay().jumps() > jumps);
}

}  // namespace tickline::test
