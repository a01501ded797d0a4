#include "tests/server/journal/checks.hpp"

namespace tickline::test {
namespace {

void blame(FakeDisk& disk, std::uint64_t room_id) {
    if (!disk.exists(crash_list_path)) disk.open(crash_list_path, Disk::Access::create);
    for (int byte = 0; byte < 8; ++byte) {
        disk.bytes(crash_list_path).push_back(static_cast<std::uint8_t>(room_id >> (8 * byte)));
    }
}

// DriftRoom makes a ticket hash of the player's name.
bool has_own_ticket(const Seat& seat) {
    return std::equal(seat.name.begin(), seat.name.end(), seat.ticket_hash.begin());
}

}  // namespace

TEST_CASE("a server that dies within any disk call loses at most 250 ms of any room") {
    const auto seed = GENERATE(range(0U, 150U));
    CAPTURE(seed);
    FakeDisk disk{seed};
    const Retention splits_often{.max_age = 20s};
    auto server = std::make_unique<DriftServer>(disk, splits_often);
    for (const char* name : {"a", "b"}) server->open(name + std::to_string(seed), 2);
    server->run(second);
    for (unsigned crash = 0; crash < 3; ++crash) {
        for (DriftRoom& room : server->rooms) room.churns = true;
        server->run(crash == 1 ? 9 * second : 0);
        disk.die_after(seed);
        server->run(60 * second);
        REQUIRE(disk.dead());
        disk.restart();

        auto next = std::make_unique<DriftServer>(disk, splits_often);
        REQUIRE(next->store.recovered.rooms.size() == 2);
        for (const RoomImage& image : next->store.recovered.rooms) {
            const auto before = std::ranges::find_if(
                server->rooms, [&](const DriftRoom& room) { return room.has_been(image); });
            REQUIRE(before != server->rooms.end());
            REQUIRE(before->now() - image.tick <= 15);
            REQUIRE(std::ranges::all_of(image.seats, has_own_ticket));
        }
        next->adopt_all();
        server = std::move(next);
    }
}

TEST_CASE("a power cut loses seconds, and never gives a player another's ticket") {
    const auto seed = GENERATE(range(0U, 100U));
    CAPTURE(seed);
    FakeDisk disk{seed};
    DriftServer server{disk, {.max_age = 20s}};
    DriftRoom& room = server.open("a" + std::to_string(seed), 2);
    room.churns = true;
    server.run(9 * second);
    disk.die_after(seed);
    server.run(60 * second);
    disk.cut_power();

    const RoomImage image = DriftServer{disk}.store.recovered.rooms.at(0);
    CHECK(room.has_been(image));
    CHECK(duration_of(room.now() - image.tick) < sync_interval + 500ms);
    for (const Seat& seat : image.seats)
        CHECK((has_own_ticket(seat) || seat.ticket_hash == Digest{}));
}

TEST_CASE("a stop and restart loses no tick, and a closed room stays closed") {
    FakeDisk disk;
    DriftServer server{disk};
    DriftRoom& room = server.open("goes on", 3);
    DriftRoom& closed = server.open("closed", 3);
    room.churns = true;
    server.run(GENERATE(0, 1, 599, 600, 1003));
    closed.end(RoomEnd::closed);
    server.stop(RoomEnd::suspended);

    const DriftServer next{disk};
    REQUIRE(next.store.recovered.rooms.size() == 1);
    CHECK(next.store.recovered.rooms[0].tick == room.now());
    CHECK(room.has_been(next.store.recovered.rooms[0]));
    CHECK(next.store.warnings.empty());
}

TEST_CASE("a room whose last step ended it is not brought back") {
    FakeDisk disk;
    DriftServer server{disk};
    DriftRoom& room = server.open("a", 1);
    server.run(10);
    room.press(DriftButton::end_room);
    room.tick();
    server.store.writer.drain(server.now);
    CHECK(DriftServer{disk}.store.recovered.rooms.empty());
}

TEST_CASE("a damaged journal costs only its own room") {
    FakeDisk disk;
    crash_with(disk, {"one", "two", "three"});
    const std::string path = path_with(disk, "two", GENERATE(".tlr", ".room"));
    const int harm = GENERATE(0, 1, 2);
    if (harm == 0) disk.bytes(path).at(40) ^= 1;
    if (harm == 1) disk.bytes(path).assign(5000, 0xAB);
    if (harm == 2) disk.bytes(path).clear();

    const DriftServer server{disk};
    CHECK(server.store.recovered.rooms.size() == 2);
    CHECK(server.store.recovered.set_aside == 1);
    CHECK_THAT(all_warnings(server), ContainsSubstring("two"));
    CHECK(DriftServer{disk}.store.warnings.empty());
}

TEST_CASE("damage among the last ticks costs only the ticks from there on") {
    FakeDisk disk;
    crash_with(disk, {"a"}, 900);
    std::vector<std::uint8_t>& bytes = disk.bytes(disk.paths(".tlr").at(0));
    bytes[bytes.size() - 1000] ^= 1;
    const DriftServer server{disk};
    CHECK(server.store.recovered.rooms.at(0).tick > 600);
    CHECK_THAT(all_warnings(server), ContainsSubstring("damaged"));
}

TEST_CASE("a room of unknown rules is named and left for a program that has them") {
    FakeDisk disk;
    crash_with(disk, {"old"});
    const std::uint64_t used = disk.used();
    DriftServer later{disk, {}, later_drift_games()};
    CHECK(later.store.recovered.left_intact == 1);
    CHECK_THAT(all_warnings(later), ContainsSubstring("rules version 1"));
    CHECK(disk.used() == used);

    later.open(new_room("old", 99));
    later.run(10 * second);
    later.stop(RoomEnd::closed);
    CHECK(DriftServer{disk}.store.recovered.rooms.at(0).seats.size() == 2);
}

TEST_CASE("a room is set aside for its second crash, and no room for being killed") {
    FakeDisk disk;
    crash_with(disk, {"guilty", "innocent"});
    const auto restart = [&] {
        DriftServer server{disk};
        server.adopt_all();
        server.run(20);
        return server.store.recovered.rooms;
    };
    for (int kill = 0; kill < 10; ++kill) REQUIRE(restart().size() == 2);
    const std::vector<RoomImage> rooms = restart();
    const RoomImage& guilty = rooms[rooms[0].spec.name == "guilty" ? 0 : 1];

    blame(disk, guilty.spec.id);
    CHECK(restart().size() == 2);
    blame(disk, guilty.spec.id);
    const std::vector<RoomImage> left = restart();
    REQUIRE(left.size() == 1);
    CHECK(left[0].spec.name == "innocent");
    CHECK(disk.bytes(crash_list_path).empty());
    CHECK(restart().size() == 1);
}

TEST_CASE("recovery reads little more of an hour than of a minute") {
    FakeDisk disk;
    {
        DriftServer server{disk};
        server.open("a", 2).remembers = false;
        server.run(3600 * second);
    }
    CHECK(DriftServer{disk}.store.recovered.rooms.size() == 1);
    CHECK(disk.bytes_read < disk.used() / 10);
}

}  // namespace tickline::test
