// Real servers, real signals and a real disk.

#include <csignal>
#include <map>

#include "recording/summary.hpp"
#include "server/journal/posix_disk.hpp"
#include "tests/support/catch.hpp"
#include "tests/tools/replay/crowd.hpp"

namespace tickline::test {
namespace {

std::vector<RecordingSummary> verify_folder(const TempDir& data) {
    std::vector<RecordingSummary> summaries;
    for (const auto& file : std::filesystem::recursive_directory_iterator(data / "recordings")) {
        if (!file.is_regular_file()) continue;
        summaries.push_back(
            verify_recording(*open_file(file, Disk::Access::read), bundled_games()));
    }
    return summaries;
}

std::int32_t own_score(const Client& client) {
    const PlayerView* view = client.session() != nullptr
                                 ? client.latest_scene().player(client.session()->slot)
                                 : nullptr;
    return view != nullptr ? view->score : -1;
}

}  // namespace

TEST_CASE("after kill -9 the players are back in their slots with their scores") {
    const TempDir data;
    ServerProcess first{data.path()};
    const GameType& game = *bundled_games().newest("platformer");
    Crowd crowd;
    std::vector<Bot> bots;
    for (std::uint32_t i = 0; i < 6; ++i) {
        crowd.add({.server = first.address(), .room = "match", .name = "p" + std::to_string(i)});
        bots.push_back({.random = Random{i + 1}});
    }
    REQUIRE(crowd.play_until([&] {
        auto bot = bots.begin();
        for (UdpClient& link : crowd.links) {
            Client& client = link.client();
            if (own_score(client) < 0) return false;
            client.hold(game.play(*bot++, client.latest_scene(), client.session()->slot));
        }
        return std::ranges::any_of(crowd.links,
                                   [](UdpClient& link) { return own_score(link.client()) > 0; });
    }));

    std::map<const Client*, std::pair<Slot, std::int32_t>> before;
    Tick seen = 0;
    for (UdpClient& link : crowd.links) {
        Client& client = link.client();
        client.hold({});
        before[&client] = {client.session()->slot, own_score(client)};
        seen = std::max(seen, client.latest_tick());
    }
    REQUIRE(crowd.play_until_all([&](const Client& one) { return one.latest_tick() > seen + 30; }));
    REQUIRE(crowd.play_until([&] { return verify_folder(data).at(0).last_tick >= seen; }));
    first.signal(SIGKILL);
    first.wait();

    const ServerProcess second{data.path(), {"--listen", first.address()}};
    REQUIRE(crowd.play_until_all(
        [](const Client& one) { return one.session()->serial > 1 && own_score(one) >= 0; }));
    for (const auto& [client, was] : before) {
        CHECK(client->session()->slot == was.first);
        CHECK(own_score(*client) >= was.second);
        CHECK(client->latest_scene().players.size() == before.size());
    }
}

TEST_CASE("SIGTERM with 100 rooms and a slow disk loses no tick, and every recording verifies") {
    const TempDir data;
    ServerProcess server{data.path(),
                         {"--threads", "2"},
                         {"LD_PRELOAD=" SLOW_DISK, "ASAN_OPTIONS=verify_asan_link_order=0"}};
    Crowd crowd;
    std::map<std::string, const Client*> rooms;
    for (int i = 0; i < 100; ++i) {
        const std::string room = "room-" + std::to_string(i);
        rooms[room] = &crowd.add({.server = server.address(),
                                  .room = room,
                                  .name = "Ada",
                                  .level = i % 2 == 0 ? "arena" : "ship"});
    }
    REQUIRE(crowd.play_until_all([](const Client& one) { return one.latest_tick() > 30; }));
    REQUIRE(
        crowd.play_until([&] { return server.err().find("disk is slow") != std::string::npos; }));
    std::map<std::string, Tick> seen;
    for (const auto& [room, client] : rooms) seen[room] = client->latest_tick();
    server.signal(SIGTERM);
    REQUIRE(server.wait() == 0);

    const std::vector<RecordingSummary> summaries = verify_folder(data);
    REQUIRE(summaries.size() == rooms.size());
    for (const RecordingSummary& summary : summaries) {
        CHECK(summary.end == RecordingEnd::server_stopped);
        CHECK(summary.gap_count == 0);
        CHECK(summary.last_tick >= seen.at(summary.header.room));
    }
    CHECK(ServerProcess{data.path()}.await("Recovered ") == "100 rooms");
}

TEST_CASE("a second server on the same data folder is refused") {
    const TempDir data;
    ServerProcess first{data.path()};
    Process second{{program("tickline"), "serve", "--data", data.path(), "--listen", "127.0.0.1:0",
                    "--http", "127.0.0.1:0"}};
    CHECK(second.wait() == 1);
    CHECK_THAT(second.err(), ContainsSubstring("in use by another server"));
    CHECK(first.running());
}

}  // namespace tickline::test
