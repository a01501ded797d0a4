#include <csignal>

#include "tests/journal_rig/match.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/replay/crowd.hpp"

namespace tickline::test {
namespace {

std::string fixture(std::string_view name) {
    return source_dir() / "tests/fixtures/recordings" / name;
}

// Both outputs of `tickline replay`, which has to exit with `status`.
std::string replay(int status, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {program("tickline"), "replay"});
    Process process{arguments};
    const int exited = process.wait();
    std::string text = process.out() + process.err();
    CAPTURE(text);
    CHECK(exited == status);
    return text;
}

}  // namespace

TEST_CASE("every committed recording still verifies") {
    const std::string text = replay(0, {"verify", fixture("")});
    CHECK_THAT(text, ContainsSubstring("platformer-1.tlr: ok"));
    CHECK_THAT(text, ContainsSubstring("ship-1.tlr: ok"));
}

TEST_CASE(
    "a recording of format 1 is described, cut into format 2, and traced the same from both") {
    const TempDir folder;
    const std::string old = fixture("platformer-1.tlr");
    const std::string clip = folder / "clip.tlr";
    CHECK_THAT(replay(0, {"info", old}), ContainsSubstring("format version 1"));
    replay(0, {"cut", old, "--from", "100", "--to", "200", "--output", clip});
    CHECK_THAT(replay(0, {"info", clip}), ContainsSubstring("format version 2"));

    const std::string trace = replay(0, {"trace", old, "--from", "150", "--to", "150"});
    CHECK_THAT(trace, ContainsSubstring("\n149 state ") && ContainsSubstring("\n150 input ") &&
                          !ContainsSubstring("\n151 "));
    replay(2, {"trace", old, "--to", "3", "--field", "nope"});
    CHECK(trace == replay(0, {"trace", clip, "--from", "150", "--to", "150"}));
}

TEST_CASE("verify accepts a torn tail, fails on damage, and goes on to the next file") {
    const TempDir folder;
    std::string bytes = read_file(fixture("ship-1.tlr"));
    write_file(folder / "torn.tlr", bytes.substr(0, bytes.size() - 5));
    bytes[bytes.size() / 2] ^= 1;
    write_file(folder / "damaged.tlr", bytes);
    CHECK_THAT(replay(0, {"verify", folder / "torn.tlr"}), ContainsSubstring("torn tail"));

    const std::string text =
        replay(1, {"verify", folder / "damaged.tlr", folder / "none.tlr", folder / "torn.tlr"});
    CHECK_THAT(text, ContainsSubstring("damaged.tlr: FAILED: damaged"));
    CHECK_THAT(text, ContainsSubstring("No such file"));
    CHECK_THAT(text, ContainsSubstring("torn.tlr: ok"));
}

TEST_CASE("for an unknown game info works and keeps names as text, and the rest name the version") {
    const TempDir folder;
    const std::string file = folder / "drift.tlr";
    const std::vector<std::uint8_t> bytes = record([](DriftServer& server, DriftRoom& room) {
        room.join(9, "Eve\x1b[2J\n");
        server.run(120);
    });
    write_file(file, std::string(bytes.begin(), bytes.end()));
    const std::string info = replay(0, {"info", file});
    CHECK_THAT(info, ContainsSubstring("ticks 0 to 120 (0:02.0)"));
    CHECK_THAT(info, ContainsSubstring("\"Eve\uFFFD[2J\uFFFD\""));
    const auto names_the_version = ContainsSubstring("\"drift\" with rules version 1");
    CHECK_THAT(replay(1, {"verify", file}), names_the_version);
    CHECK_THAT(replay(1, {"serve", file, "--listen", "127.0.0.1:0"}), names_the_version);
}

TEST_CASE("cut makes a clip that verifies, and overwrites nothing") {
    const TempDir folder;
    const std::string source = fixture("platformer-1.tlr");
    const std::string clip = folder / "clip.tlr";
    CHECK_THAT(replay(2, {"cut", source, "--from", "1h", "--output", clip}),
               ContainsSubstring("ends before"));
    replay(2, {"cut", source, "--from", "soon", "--output", clip});
    replay(2, {"cut", source, "--from", "5s", "--to", "4s", "--output", clip});
    replay(0, {"cut", source, "--from", "0:08", "--to", "11.5s", "--output", clip});
    CHECK_THAT(replay(1, {"cut", clip, "--output", clip}), ContainsSubstring("File exists"));
    CHECK_THAT(replay(0, {"verify", clip}), ContainsSubstring("(0:03.5)"));
}

TEST_CASE("serve shows the recording to a client that asked to play") {
    Process server{{program("tickline"), "replay", "serve", fixture("platformer-1.tlr"), "--listen",
                    "127.0.0.1:0", "--from", "0:05", "--speed", "2", "--loop"}};
    Crowd crowd;
    Client& viewer = crowd.add({.server = server.await("Listening on UDP: "), .room = "any"});
    REQUIRE(crowd.play_until([&] { return viewer.latest_tick() > 0 && !viewer.roster().empty(); }));
    CHECK(viewer.session()->slot == no_slot);
    CHECK(viewer.session()->game == "platformer");
    const Scene first = viewer.latest_scene();
    CHECK(first.players.size() == viewer.roster().size());
    CHECK(crowd.play_until([&] { return viewer.latest_scene() != first; }));

    const Slot last = viewer.roster().back().slot;
    CHECK(crowd.play_until([&] {
        viewer.watch(last);
        const Frame* frame = viewer.frame(std::chrono::steady_clock::now());
        return frame != nullptr && frame->view.slot == last;
    }));
    server.signal(SIGINT);
    CHECK(crowd.play_until([&] { return viewer.state() == ClientState::closed; }));
    CHECK(server.wait() == 0);
}

}  // namespace tickline::test
