// Real servers, real clients and `tickline admin`.

#include <csignal>
#include <map>

#include "recording/summary.hpp"
#include "server/journal/posix_disk.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/replay/crowd.hpp"

namespace tickline::test {
namespace {

struct MovingServer {
    explicit MovingServer(std::string secret = "shared by these servers")
        : flags{"--move-secret", std::move(secret), "--move-listen",
                "127.0.0.1:0",   "--threads",       "2"} {}

    std::string move_address() { return process->announced("Moves on TCP:"); }
    void restart(int signal) {
        process->signal(signal);
        process->wait();
        std::vector<std::string> again = flags;
        again.insert(again.end(), {"--listen", process->address()});
        process = std::make_unique<ServerProcess>(data.path(), again);
    }
    // What it has printed, after its exit status.
    std::string admin(Crowd& crowd, std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {program("tickline"), "admin"});
        arguments.insert(arguments.end(), {"--data", data.path()});
        Process command{arguments};
        crowd.play_until([&] { return !command.running(); });
        return std::to_string(command.wait()) + " " + command.out() + command.err();
    }

    TempDir data;
    std::vector<std::string> flags;
    std::unique_ptr<ServerProcess> process = std::make_unique<ServerProcess>(data.path(), flags);
};

void play_on(Crowd& crowd) {
    std::map<const Client*, std::uint64_t> before;
    for (UdpClient& link : crowd.links) before[&link.client()] = link.client().stats().snapshots;
    const auto has_played = [&](const Client& one) {
        return one.stats().snapshots > before[&one] + 20 && one.stats().inputs_on_time != 0;
    };
    REQUIRE(crowd.play_until_all(has_played));
}

}  // namespace

TEST_CASE("a room moves away and back with its players, and its recordings join up") {
    MovingServer first;
    MovingServer second;
    Crowd crowd;
    for (const char* name : {"Ada", "Bo", "Cy"}) {
        crowd.add({.server = first.process->address(), .room = "match", .name = name});
    }
    play_on(crowd);

    REQUIRE(first.admin(crowd, {"move", "match", "--to", second.move_address()}) ==
            "0 The room is now at " + second.process->address() + ".\n");
    play_on(crowd);
    first.restart(SIGKILL);
    CHECK_THAT(first.admin(crowd, {"inspect", "match"}), ContainsSubstring("no room"));
    crowd.add({.server = first.process->address(), .room = "match", .name = "Di"});
    play_on(crowd);

    REQUIRE(second.admin(crowd, {"move", "match", "--to", first.move_address()}).starts_with("0"));
    play_on(crowd);
    for (UdpClient& link : crowd.links) CHECK(link.client().latest_scene().players.size() == 4);

    std::vector<std::pair<Tick, Tick>> spans;
    for (MovingServer* server : {&first, &second}) {
        server->process->signal(SIGTERM);
        REQUIRE(server->process->wait() == 0);
        for (const auto& file :
             std::filesystem::recursive_directory_iterator(server->data / "recordings")) {
            if (!file.is_regular_file()) continue;
            const RecordingSummary summary =
                verify_recording(*open_file(file, Disk::Access::read), bundled_games());
            spans.emplace_back(summary.first_tick, summary.last_tick);
        }
    }
    std::ranges::sort(spans);
    REQUIRE(spans.size() >= 3);
    for (std::size_t i = 1; i < spans.size(); ++i) CHECK(spans[i].first == spans[i - 1].second);
}

TEST_CASE("a drained server sends on its rooms and all newcomers, and can then be stopped") {
    MovingServer old;
    MovingServer fresh;
    Crowd crowd;
    for (int i = 0; i < 12; ++i) {
        crowd.add({.server = old.process->address(),
                   .room = "room-" + std::to_string(i / 2),
                   .level = i < 6 ? "arena" : "ship",
                   .password = "open sesame"});
    }
    play_on(crowd);
    REQUIRE(old.admin(crowd, {"drain", "--to", fresh.move_address()}) ==
            "0 Draining. Rooms moved: 6. Still here: 0.\n");
    crowd.add({.server = old.process->address(), .room = "new"});
    play_on(crowd);
    old.process->signal(SIGTERM);
    REQUIRE(old.process->wait() == 0);
    play_on(crowd);

    const Client& stranger = crowd.add({.server = fresh.process->address(), .room = "room-0"});
    REQUIRE(crowd.play_until([&] { return stranger.state() == ClientState::closed; }));
    CHECK_THAT(stranger.reason(), ContainsSubstring("password"));
}

TEST_CASE("a drain with no target refuses new rooms, and closes the rest at its deadline") {
    MovingServer server;
    Crowd crowd;
    const Client& player = crowd.add({.server = server.process->address(), .room = "match"});
    play_on(crowd);
    REQUIRE(server.admin(crowd, {"drain"}).starts_with("0"));
    play_on(crowd);
    const Client& late = crowd.add({.server = server.process->address(), .room = "new"});
    REQUIRE(crowd.play_until([&] { return late.state() == ClientState::closed; }));
    CHECK_THAT(late.reason(), ContainsSubstring("not taking new rooms"));
    CHECK(player.state() != ClientState::closed);

    REQUIRE(server.admin(crowd, {"drain", "--deadline", "1"}).starts_with("0"));
    REQUIRE(crowd.play_until([&] { return player.state() == ClientState::closed; }));
    CHECK_THAT(player.reason(), ContainsSubstring("out of service"));
}

TEST_CASE("a target that stands still gets no room, and one that is killed later recovers it") {
    MovingServer first;
    MovingServer second;
    Crowd crowd;
    const Client& player = crowd.add({.server = first.process->address(), .room = "match"});
    play_on(crowd);
    const std::vector<std::string> order{"move", "match", "--to", second.move_address()};
    second.process->signal(SIGSTOP);
    CHECK_THAT(first.admin(crowd, order), ContainsSubstring("The room stays here"));
    second.process->signal(SIGCONT);
    play_on(crowd);

    REQUIRE(first.admin(crowd, order).starts_with("0"));
    second.restart(SIGKILL);
    play_on(crowd);
    CHECK(player.latest_scene().players.size() == 1);
    CHECK(second.admin(crowd, {"inspect", "match"}).starts_with("0"));
    CHECK_THAT(first.admin(crowd, {"inspect", "match"}), ContainsSubstring("no room"));
}

TEST_CASE("a target that drains, or is no address, gets nothing, and the source does not drain") {
    MovingServer first;
    MovingServer other;
    Crowd crowd;
    crowd.add({.server = first.process->address(), .room = "match"});
    play_on(crowd);
    REQUIRE(other.admin(crowd, {"drain"}).starts_with("0"));
    CHECK_THAT(first.admin(crowd, {"drain", "--to", other.move_address()}),
               ContainsSubstring("not taking new rooms"));
    const std::string too_long(298, 'a');
    CHECK(first.admin(crowd, {"move", "match", "--to", too_long}).starts_with("1"));
    CHECK(first.admin(crowd, {"drain", "--to", too_long}).starts_with("1"));
    crowd.add({.server = first.process->address(), .room = "another"});
    play_on(crowd);
}

TEST_CASE("a server with another secret gets no room, and the source does not drain") {
    MovingServer first;
    MovingServer other{"known to this one alone"};
    Crowd crowd;
    crowd.add({.server = first.process->address(), .room = "match"});
    play_on(crowd);
    for (std::vector<std::string> order : {std::vector<std::string>{"move", "match"}, {"drain"}}) {
        order.insert(order.end(), {"--to", other.move_address()});
        const std::string answer = first.admin(crowd, order);
        CHECK(answer.starts_with("1"));
        CHECK_THAT(answer, ContainsSubstring("--move-secret"));
    }
    crowd.add({.server = first.process->address(), .room = "another"});
    play_on(crowd);
    CHECK_THAT(other.process->await("moves: "), ContainsSubstring("another move secret"));
    CHECK(other.process->err().find("known to this one") == std::string::npos);
}

}  // namespace tickline::test
