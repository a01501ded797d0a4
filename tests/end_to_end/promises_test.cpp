// What the manual promises of crashes, hangs, bans and old data, through real processes.

#include <csignal>
#include <nlohmann/json.hpp>
#include <set>

#include "tests/end_to_end/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;
namespace fs = std::filesystem;

json ask(const fs::path& data, Words words) {
    words.insert(words.begin(), "admin");
    words.insert(words.end(), {"--json", "--data", data});
    return json::parse(run_tickline(words).out, nullptr, false);
}

std::set<std::string> players_in_feed(const fs::path& data, const std::string& type) {
    std::set<std::string> ids;
    std::istringstream lines{read_file(data / "events.jsonl")};
    for (std::string line; std::getline(lines, line);) {
        const json event = json::parse(line, nullptr, false);
        if (event.is_object() && event.value("type", "") == type)
            ids.insert(event.value("player_id", ""));
    }
    return ids;
}

bool has_said(const Process& process, std::string_view text) {
    return process.err().find(text) != std::string::npos;
}

TEST_CASE("kill -9 at the moment of a welcome costs no player its place, and the feed no leave") {
    const TempDir data;
    auto server = std::make_unique<ServerProcess>(data.path());
    const std::string address = server->address();
    std::list<UdpClient> players;
    const auto play_until = [&](const std::function<bool()>& condition) {
        return eventually([&] {
            for (UdpClient& player : players) player.poll(std::chrono::steady_clock::now());
            return condition();
        });
    };
    for (int round = 0; round < 4; ++round) {
        const Client& newest =
            players
                .emplace_back(ClientOptions{.server = address, .room = std::to_string(round % 2)})
                .client();
        REQUIRE(play_until([&] { return newest.session() != nullptr; }));
        server->signal(SIGKILL);
        server->wait();
        server = std::make_unique<ServerProcess>(data.path(), Words{"--listen", address});
    }
    CHECK(play_until([&] { return players.back().client().stats().resumes > 0; }));
    CHECK(play_until([&] {
        const json rooms = ask(data.path(), {"rooms"}).at("rooms");
        return std::ranges::all_of(rooms, [](const json& room) {
            return room.at("players").size() == 2 && room["players"][0].at("connected") &&
                   room["players"][1].at("connected");
        });
    }));
    server->signal(SIGINT);
    REQUIRE(server->wait() == 0);
    CHECK(players_in_feed(data.path(), "joined").size() == 4);
    CHECK(players_in_feed(data.path(), "left") == players_in_feed(data.path(), "joined"));
}

TEST_CASE("a step that hangs is named, its room is set aside, and the others recover") {
    const TempDir folder;
    fs::create_directory(folder / "levels");
    write_file(folder / "levels/calm.toml", "wind = 0");
    write_file(folder / "levels/endless.toml", "wind = 99");
    // A port that stays the same when the server starts itself again.
    const std::string address = ServerProcess{folder / "probe"}.address();
    Process server{{binary_dir() / "tests/bin/tickline-drift", "serve", "--data", folder / "data",
                    "--levels", folder / "levels", "--level", "calm", "--listen", address, "--http",
                    "off"}};
    server.await("Listening on UDP:");
    UdpClient innocent{{.server = address, .room = "innocent"}};
    UdpClient guilty{{.server = address, .room = "guilty", .level = "endless"}};
    const auto play_until = [&](const std::function<bool()>& condition) {
        return eventually([&] {
            for (UdpClient* player : {&innocent, &guilty})
                player->poll(std::chrono::steady_clock::now());
            return condition();
        });
    };
    REQUIRE(play_until([&] { return has_said(server, "is set aside"); }));
    CHECK(has_said(server, "room \"guilty\": its step hangs"));
    CHECK_FALSE(has_said(server, "room \"innocent\": its step hangs"));
    const std::uint64_t before = innocent.client().stats().snapshots;
    CHECK(play_until([&] { return innocent.client().stats().snapshots > before + 60; }));
    CHECK(play_until([&] { return guilty.client().state() == ClientState::closed; }));
    CHECK(players_in_feed(folder / "data", "left").size() == 1);
}

TEST_CASE("a stop ends although the disk is stuck, and says that it has failed") {
    const TempDir flags;
    Hosted hosted{{},
                  {"LD_PRELOAD=" SLOW_DISK, "ASAN_OPTIONS=verify_asan_link_order=0",
                   "SLOW_DISK_STUCK=" + (flags / "stuck").string()}};
    hosted.join({});
    write_file(flags / "stuck", "");
    hosted.server.signal(SIGTERM);
    CHECK(hosted.server.wait() == 1);
    CHECK(has_said(hosted.server, "the stop is stuck"));
}

TEST_CASE("a ban outlasts a restart, until it is lifted") {
    const std::string secret = "TICKLINE_TOKEN_SECRET=known-to-the-backend";
    Hosted hosted{{}, {secret}};
    std::string token = run_tickline({"token", "--subject", "7b1e", "--name", "Ada"}, {secret}).out;
    token.pop_back();
    const Client& ada = hosted.join({.token = token});
    const json listed = ask(hosted.data, {"inspect", "MAIN"}).at("players").at(0);
    CHECK(listed.at("subject") == "7b1e");
    const Words whom = GENERATE(Words{"--subject", "7b1e"}, Words{"--address", "127.0.0.1"});
    REQUIRE(hosted.admin({"ban", whom[0], whom[1], "--reason", "Cheating."}).status == 0);
    CHECK(hosted.notice_to(ada) == "Cheating.");

    hosted.server.signal(SIGKILL);
    hosted.server.wait();
    const ServerProcess restarted{hosted.data, {"--listen", hosted.server.address()}, {secret}};
    CHECK(hosted.join({.token = token}).reason() == "Cheating.");
    CHECK_THAT(hosted.admin({"bans"}).out, ContainsSubstring(whom[1]));
    REQUIRE(hosted.admin({"unban", whom[0], whom[1]}).status == 0);
    CHECK(hosted.join({.token = token}).state() == ClientState::joined);
}

TEST_CASE("a data folder of version 1 opens whole, with rooms whose names now count as one") {
    const TempDir data;
    fs::copy(source_dir() / "tests/fixtures/data-1", data.path(), fs::copy_options::recursive);
    for (int start = 0; start < 2; ++start) {
        ServerProcess server{data.path()};
        CHECK(ask(data.path(), {"inspect", "friends"}).at("players").size() == 2);
        CHECK(ask(data.path(), {"inspect", "Friends"}).at("has_password") == true);
        CHECK(ask(data.path(), {"events"}).at("events").size() == 5);
        server.signal(start == 0 ? SIGTERM : SIGINT);
        REQUIRE(server.wait() == 0);
    }
    CHECK(players_in_feed(data.path(), "left") == players_in_feed(data.path(), "joined"));
    CHECK(run_tickline({"replay", "verify", data / "recordings"}).status == 0);
}

}  // namespace
}  // namespace tickline::test
