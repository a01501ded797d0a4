#include <csignal>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <regex>

#include "net/http_client/http_client.hpp"
#include "tests/end_to_end/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;

TEST_CASE("a signal tells the players why the server stops") {
    const auto [signal, reason, state] =
        GENERATE(std::tuple{SIGINT, "The server is shutting down.", ClientState::closed},
                 std::tuple{SIGTERM, "The server is restarting.", ClientState::reconnecting});
    Hosted hosted;
    const Client& player = hosted.join({});
    hosted.server.signal(signal);
    CHECK(hosted.notice_to(player) == reason);
    CHECK(player.state() == state);
    CHECK(hosted.server.wait() == 0);
}

TEST_CASE("an operator lists, kicks, closes and drains, and the feed tells of it") {
    Hosted hosted;
    REQUIRE(hosted.admin({"create", "duel", "--level", "ship", "--max-players", "2"}).status == 0);
    const Client& ada = hosted.join({.room = "duel", .name = "Ada"});
    const Client& bob = hosted.join({.room = "duel", .name = "Bob"});
    CHECK(hosted.join({.room = "duel"}).reason() == "The room is full.");
    CHECK(std::regex_search(hosted.admin({"rooms"}).out, std::regex{"duel +ship +ship +2"}));

    CHECK(hosted.admin({"kick", "duel", "Bob", "--reason", "Be nice."}).status == 0);
    CHECK(hosted.notice_to(bob) == "Be nice.");
    CHECK(hosted.admin({"close", "duel"}).status == 0);
    CHECK(hosted.notice_to(ada) == "The host has closed the room.");
    const Outcome gone = hosted.admin({"inspect", "duel"});
    CHECK(gone.status == 1);
    CHECK_THAT(gone.err, ContainsSubstring("no room of that name"));

    Words types;
    hosted.play_until([&] {
        const json page = json::parse(hosted.admin({"events", "--json"}).out);
        types.clear();
        for (const json& event : page.at("events")) types.push_back(event.at("type"));
        return !types.empty() && types.back() == "room_closed";
    });
    CHECK(types == Words{"room_opened", "joined", "joined", "left", "left", "room_closed"});
    CHECK(hosted.admin({"inspect", ""}).status == 2);

    CHECK(hosted.admin({"drain"}).status == 0);
    CHECK(hosted.join({.room = "late"}).reason() == "The server is not taking new rooms.");
    CHECK(http_call({.url = hosted.server.announced("Operator HTTP:") + "/readyz"}).status == 503);
}

TEST_CASE("two threads serve rooms behind one port, under one limit") {
    Hosted hosted{{"--threads", "2", "--max-rooms", "8"}};
    std::vector<const Client*> players;
    for (const char* room : {"a", "b", "c", "d", "e", "f", "g", "h"}) {
        players.push_back(&hosted.join({.room = room}));
    }
    CHECK_THAT(hosted.join({.room = "i"}).reason(), ContainsSubstring("cannot hold another room"));
    CHECK(hosted.play_until([&] {
        return std::ranges::all_of(players,
                                   [](auto* player) { return player->latest_tick() > 20; });
    }));
    CHECK(json::parse(hosted.admin({"rooms", "--json"}).out).at("rooms").size() == 8);
    // A thread without rooms reports a load of exactly 0.
    CHECK(hosted.play_until([&] {
        const std::string metrics = hosted.metrics();
        return metrics.find("{thread=\"0\"} 0\n") == std::string::npos &&
               metrics.find("{thread=\"1\"} 0\n") == std::string::npos;
    }));
}

// Above all for ThreadSanitizer, which gives the server another exit status for a race.
TEST_CASE("three threads bear churn while an operator is at work") {
    Hosted hosted{{"--threads", "3", "--max-load", "2"}};
    Process bots{{program("tickline"), "load", hosted.server.address(), "--clients=18",
                  "--room-size=2", "--spectators=3", "--churn=10", "--duration=0"}};
    const auto joins = [&] {
        const std::string metrics = hosted.metrics();
        const std::string_view label = "\ntickline_joins_total ";
        return std::stoi(metrics.substr(metrics.find(label) + label.size()));
    };
    int visits = 0;
    CHECK(eventually([&] {
        visits += 1;
        const std::string room = "visit-" + std::to_string(visits);
        REQUIRE(hosted.admin({"create", room}).status == 0);
        REQUIRE(hosted.join({.room = room, .name = "Ada"}).state() == ClientState::joined);
        REQUIRE(hosted.admin({"rooms"}).status == 0);
        REQUIRE(hosted.admin({"events"}).status == 0);
        REQUIRE(hosted.admin({"close", room}).status == 0);
        return joins() - visits > 45;
    }));
    hosted.server.signal(SIGTERM);
    const int status = hosted.server.wait();
    CAPTURE(hosted.server.err());
    CHECK(status == 0);
}

TEST_CASE("a thread past its load refuses joins, and its rooms play on") {
    Hosted hosted{{"--threads", "1", "--max-load", "0.01"}};
    const Client& player = hosted.join({});
    // Rooms with bots in them, since joins alone might be too cheap.
    const Process bots{{program("tickline"), "load", hosted.server.address(), "--clients=100",
                        "--room-size=2", "--duration=0"}};
    CHECK(eventually([&] { return hosted.join({}).reason() == "The server is full."; }));
    const Tick refused_at = player.latest_tick();
    CHECK(hosted.play_until([&] { return player.latest_tick() > refused_at + 5; }));
}

TEST_CASE("the manual describes every metric") {
    const std::string manual = read_file(source_dir() / "docs/hosting.md");
    const std::string metrics = Hosted{}.metrics();
    const std::regex family{R"(# TYPE (?:tickline_)?(\w+))"};
    int families = 0;
    for (std::sregex_iterator it{metrics.begin(), metrics.end(), family}, end; it != end; ++it) {
        const std::string name = '`' + it->str(1);
        CAPTURE(name);
        CHECK(std::min(manual.find(name + '`'), manual.find(name + '{')) < manual.size());
        ++families;
    }
    CHECK(families > 20);
}

// Hidden, because CTest runs it as a test of its own, which may be skipped.
TEST_CASE("promtool accepts the metrics, and the dashboard asks only for those", "[.promtool]") {
    constexpr int skipped = 77;
    if (run({"/bin/sh", "-c", "command -v promtool"}).status != 0) std::_Exit(skipped);
    Hosted hosted;
    hosted.join({});
    const std::string metrics = hosted.metrics();
    write_file(hosted.folder / "metrics", metrics);
    const Outcome linted =
        run({"/bin/sh", "-c", "promtool check metrics <\"$0\"", hosted.folder / "metrics"});
    CAPTURE(linted.err);
    CHECK(linted.status == 0);

    json rules;
    const json dashboard = json::parse(read_file(source_dir() / "docker/grafana/dashboard.json"));
    const std::regex series{R"((tickline|process)_\w+(\{[^}]*\})?)"};
    for (const json& panel : dashboard.at("panels")) {
        for (const json& target : panel.at("targets")) {
            const std::string query = target.at("expr");
            CAPTURE(query);
            rules.push_back({{"record", "panel"}, {"expr", query}});
            CHECK(std::regex_search(query, series));
            for (std::sregex_iterator it{query.begin(), query.end(), series}, end; it != end;
                 ++it) {
                if (it->str().starts_with("tickline_cluster_")) continue;  // See tests/cluster.
                const std::string line = '\n' + it->str();
                CHECK(std::min(metrics.find(line + ' '), metrics.find(line + '{')) <
                      metrics.size());
            }
        }
    }
    json groups;
    groups["groups"].push_back({{"name", "dashboard"}, {"rules", rules}});
    write_file(hosted.folder / "rules", groups.dump());
    const Outcome parsed =
        run({"/bin/sh", "-c", "promtool check rules --lint=none \"$0\"", hosted.folder / "rules"});
    CAPTURE(parsed.err);
    CHECK(parsed.status == 0);
}

}  // namespace
}  // namespace tickline::test
