#include <nlohmann/json.hpp>
#include <set>

#include "tests/server/journal/checks.hpp"

namespace tickline::test {
namespace {

using nlohmann::json;

json events_of(const Feed& feed) {
    return json::parse(feed.page(0, Feed::max_events)).at("events");
}

json events_of(DriftServer& server) {
    return events_of(server.store.housekeeper.feed());
}

std::set<std::string> ids_of(const json& events, const std::string& type, const std::string& key) {
    std::set<std::string> ids;
    for (const json& event : events) {
        if (event.at("type") == type) ids.insert(event.at(key).dump());
    }
    return ids;
}

TEST_CASE("full feeds that share their entries come to rest") {
    FakeDisk one_disk{1};
    FakeDisk other_disk{2};
    std::array<Feed, 2> feeds{Feed{one_disk}, Feed{other_disk}};
    const auto fill = [](Feed& feed, std::uint64_t first, std::uint64_t count) {
        for (std::uint64_t id = first; id < first + count; ++id) {
            feed.add({RoomEvent::Kind::room_opened, "room", id});
        }
        feed.store();
    };
    fill(feeds[0], 1'000, Feed::max_events);
    fill(feeds[1], 1, 300);

    std::array<std::uint64_t, 2> sent{};
    const auto share = [&](std::size_t from) {
        const std::vector<Feed::Entry> page = feeds.at(from).entries(sent.at(from), 256);
        for (const Feed::Entry& entry : page) feeds.at(1 - from).add_copy(entry);
        feeds.at(1 - from).store();
        if (!page.empty()) sent.at(from) = page.back().sequence;
    };
    for (int round = 0; round < 50; ++round) {
        share(0);
        share(1);
    }
    CHECK(feeds[0].newest() == Feed::max_events + 300);
    CHECK(sent[0] == feeds[0].newest());
}

}  // namespace

TEST_CASE("whatever befalls the server, what the feed has told is final and nothing goes untold") {
    const auto seed = GENERATE(range(0U, 120U));
    CAPTURE(seed);
    FakeDisk disk{seed};
    const Retention splits_often{.max_age = 20s};
    auto server = std::make_unique<DriftServer>(disk, splits_often);
    server->open("a" + std::to_string(seed), 2).reports = true;
    server->run(5);
    std::uint32_t rounds = 0;
    for (unsigned life = 0; life < 4 && !server->rooms.empty(); ++life) {
        DriftRoom& room = server->rooms.front();
        room.reports = room.churns = true;
        server->run(life == 1 ? 9 * second : 0);
        if (seed % 4 == 0 && life >= 2) disk.capacity = disk.used() + seed;
        const bool closes = life == 3;
        if (closes) server->run(second);
        disk.die_after(closes ? seed % 16 : (seed * 7) + life);
        if (!closes) server->run(20 * second);
        const Tick safe = room.safe_tick();
        if (closes) server->stop(RoomEnd::closed);
        const json told = events_of(*server);
        server.reset();
        disk.capacity = FakeDisk::unlimited;
        (seed + life) % 2 == 0 ? disk.cut_power() : disk.restart();

        server = std::make_unique<DriftServer>(disk, splits_often);
        const json kept = events_of(*server);
        REQUIRE(kept.size() >= told.size());
        REQUIRE(std::equal(told.begin(), told.end(), kept.begin()));
        REQUIRE((closes || server->store.recovered.rooms.size() == 1));
        for (const RoomImage& image : server->store.recovered.rooms) {
            REQUIRE(image.tick >= safe);
            for (const json& event : kept) REQUIRE(event.at("tick") <= image.tick);
            REQUIRE(ids_of(kept, "room_closed", "id").empty());
            rounds = image.rounds;
        }
        server->adopt_all();
    }
    for (DriftRoom& room : server->rooms) room.reports = true;
    server->stop(RoomEnd::closed);

    const json all = events_of(*server);
    CHECK(ids_of(all, "joined", "player_id").size() >= 2);
    CHECK(std::ranges::includes(ids_of(all, "left", "player_id"),
                                ids_of(all, "joined", "player_id")));
    CHECK(ids_of(all, "round_over", "round").size() >= rounds);
    CHECK(ids_of(all, "room_closed", "id").size() == 1);
    CHECK(disk.paths(".room").empty());
    CHECK(disk.paths(".closed").empty());
}

TEST_CASE("a failed sync counts as trouble, and the next one is not taken on trust") {
    FakeDisk disk{GENERATE(range(0U, 5U))};
    DriftServer server{disk};
    DriftRoom& room = server.open("a", 1);
    room.reports = true;
    server.run(second);
    disk.syncs_fail = true;
    server.run(6 * second);
    CHECK(server.store.writer.intake().failing(server.now));
    room.join(1, "late");
    server.run(second);
    CHECK(events_of(server).size() == 1);
    disk.syncs_fail = false;
    server.run(2 * second);
    CHECK_FALSE(server.store.writer.intake().failing(server.now));
    REQUIRE(events_of(server).size() == 2);
    disk.cut_power();
    CHECK(DriftServer{disk}.store.recovered.rooms.at(0).seats.size() == 2);
}

TEST_CASE("the players of a room that is set aside leave in the feed") {
    FakeDisk disk;
    {
        DriftServer server{disk};
        server.open("a", 2).reports = true;
        server.run(second);
    }
    disk.bytes(disk.paths(".tlr").at(0)).assign(5000, 0xAB);
    DriftServer server{disk};
    REQUIRE(server.store.recovered.set_aside == 1);
    CHECK(ids_of(events_of(server), "left", "player") ==
          std::set<std::string>{R"("player 0")", R"("player 1")"});
    CHECK(events_of(server).back().at("reason") == "The room was set aside.");
}

TEST_CASE("the feed shows nothing that it has not stored, and catches up") {
    FakeDisk disk;
    Feed feed{disk};
    feed.add({RoomEvent::Kind::room_opened, "first", 1});
    feed.store();
    feed.add({RoomEvent::Kind::room_opened, "second", 2});
    disk.capacity = disk.used() + 10;
    CHECK_THROWS(feed.store());
    CHECK(events_of(feed).size() == 1);
    disk.capacity = FakeDisk::unlimited;
    feed.store();
    disk.cut_power();
    CHECK(events_of(feed).size() == 2);
    CHECK(events_of(Feed{disk}) == events_of(feed));
}

TEST_CASE("the feed passes over a torn line, keeps its first word, and says what a reader missed") {
    FakeDisk disk;
    RoomEvent round{RoomEvent::Kind::round_over, "a", 0xAB, 900, "arena"};
    round.round = 2;
    {
        Feed feed{disk};
        feed.add(round);
        feed.store();
    }
    disk.bytes(Feed::path).push_back('{');

    Feed feed{disk};
    round.tick = 905;
    feed.add(round);
    feed.store();
    REQUIRE(events_of(feed).size() == 1);
    CHECK(events_of(feed)[0].at("id") == "00000000000000ab-round_over-2");
    CHECK(events_of(feed)[0].at("tick") == 900);
    CHECK(json::parse(feed.page(1, 10)).at("events").empty());
    CHECK(json::parse(feed.page(2, 10)).at("missed") == true);

    for (std::size_t id = 0; id < Feed::max_events; ++id)
        feed.add({RoomEvent::Kind::room_opened, "b", id});
    feed.store();
    CHECK(json::parse(feed.page(0, 1)).at("missed") == true);
    CHECK(json::parse(feed.page(1, 1)).at("missed") == false);
}

}  // namespace tickline::test
