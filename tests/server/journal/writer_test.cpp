#include "tests/protocol/channel/heap.hpp"
#include "tests/server/journal/checks.hpp"

namespace tickline::test {

TEST_CASE("the writer sleeps without rooms, and writes a room about six times a second") {
    FakeDisk disk;
    DriftServer server{disk};
    CHECK(server.store.writer.run(server.now) == never);
    DriftRoom& room = server.open("a", 16);
    server.run(second);
    disk.writes = 0;
    server.run(10 * second);
    CHECK(disk.writes == 60 + 1);  // The ledger is marked at each checkpoint.
    CHECK(server.store.writer.lag(server.now) <= write_interval);
    room.end(RoomEnd::closed);
    server.run(second);
    CHECK(server.store.writer.run(server.now) == never);
    CHECK(server.store.writer.lag(server.now + 1h) == 0s);
    CHECK(disk.paths(".room").empty());
}

TEST_CASE("a steady tick allocates nothing, whether or not it takes a checkpoint") {
    FakeDisk disk;
    DriftServer server{disk};
    DriftRoom& room = server.open("a", GENERATE(as<Slot>{}, 1, 16, 256));
    room.remembers = false;
    server.run(second);
    std::uint64_t allocations = 0;
    for (Tick tick = 0; tick < 3 * checkpoint_interval_ticks; ++tick) {
        const std::uint64_t before = thread_allocations();
        room.tick();
        allocations += thread_allocations() - before;
        server.store.run(server.now += tick_duration);
    }
    CHECK(allocations == 0);
}

TEST_CASE("a full disk is counted and logged once, and the recording resumes after a gap") {
    FakeDisk disk;
    DriftServer server{disk};
    DriftRoom& room = server.open("a", 3);
    room.churns = true;
    server.run(2 * second);
    disk.capacity = disk.used() + GENERATE(0U, 10U, 100U, 500U);
    server.run(10 * second);
    CHECK(server.store.writer.lag(server.now) > 5s);
    CHECK(server.store.writer.intake().failing(server.now));
    disk.capacity = FakeDisk::unlimited;
    server.run(3 * second);
    CHECK_FALSE(server.store.writer.intake().failing(server.now));
    server.stop(RoomEnd::suspended);

    const JournalStats& stats = server.store.stats;
    CHECK(stats.write_errors.get() > 1);
    REQUIRE(server.store.warnings.size() == 2);
    CHECK_THAT(server.store.warnings[0], ContainsSubstring("No space left"));
    CHECK_THAT(server.store.warnings[1], ContainsSubstring("takes writes again"));
    const RecordingSummary summary = verify_on(disk, disk.paths(".tlr").at(0));
    CHECK(summary.gap_count == 1);
    CHECK(stats.gaps.get() == 1);
    CHECK(summary.missing_ticks == static_cast<Tick>(stats.ticks_lost.get()));
    CHECK(summary.last_tick == room.now());
    CHECK(DriftServer{disk}.store.recovered.rooms.at(0).seats == room.image().seats);
}

TEST_CASE("a room that starts on a full disk is recorded once there is space") {
    FakeDisk disk;
    disk.capacity = 0;
    DriftServer server{disk};
    server.open("a", 3);
    server.run(5 * second);
    CHECK(disk.paths().empty());
    disk.capacity = FakeDisk::unlimited;
    server.run(5 * second);
    server.stop(RoomEnd::closed);
    CHECK(verify_on(disk, disk.paths(".tlr").at(0)).last_tick == 10 * second);
}

TEST_CASE("a slow disk shows as lag, and costs ticks only past the limit") {
    const Tick stall = GENERATE(5 * second, max_waiting_ticks + (10 * second));
    FakeDisk disk;
    DriftServer server{disk};
    server.open("a", 3).churns = true;
    server.run(second);
    server.disk_hangs = true;
    server.run(stall);
    CHECK(server.store.writer.lag(server.now) > duration_of(stall - 1));
    server.store.writer.watch(server.now);
    CHECK(server.store.warnings.size() == 1);
    server.disk_hangs = false;
    server.run(second);
    server.stop(RoomEnd::closed);

    CHECK(server.store.stats.slow_writes.get() == 1);
    CHECK_THAT(all_warnings(server), ContainsSubstring("the disk is slow"));
    const RecordingSummary summary = verify_on(disk, disk.paths(".tlr").at(0));
    CHECK(summary.gap_count == (stall > max_waiting_ticks ? 1 : 0));
    CHECK(summary.last_tick == stall + (2 * second));
}

TEST_CASE("a stop in the middle of a gap still saves the room's last tick") {
    FakeDisk disk;
    DriftServer server{disk};
    DriftRoom& room = server.open("a", 3);
    room.churns = true;
    server.run(second);
    server.disk_hangs = GENERATE(true, false);
    if (!server.disk_hangs) disk.capacity = 0;
    server.run(max_waiting_ticks + (10 * second));
    disk.capacity = FakeDisk::unlimited;
    const RoomEnd end = GENERATE(RoomEnd::suspended, RoomEnd::closed);
    server.stop(end);

    const RecordingSummary summary = verify_on(disk, disk.paths(".tlr").at(0));
    if (end == RoomEnd::closed) {
        CHECK((!summary.end || summary.gap_count == 1));  // It must not pass for complete.
        CHECK(disk.paths(".room").empty());
    } else {
        CHECK(summary.gap_count == 1);
        CHECK(summary.last_tick == room.now());
        CHECK(DriftServer{disk}.store.recovered.rooms.at(0).seats == room.image().seats);
    }
}

TEST_CASE("rooms that come and go on a hung disk take bounded memory") {
    FakeDisk disk;
    DriftServer server{disk};
    const RoomImage image = new_room("brief", 1);
    for (std::size_t i = 0; i < max_waiting_ended_rooms + 50; ++i) {
        DriftRoom{server.store.writer.intake(), image}.end(RoomEnd::closed);
    }
    server.open("lasting", 2);
    server.run(second);
    server.stop(RoomEnd::closed);
    CHECK(disk.paths(".tlr").size() == max_waiting_ended_rooms + 1);
    CHECK(verify_on(disk, path_with(disk, "lasting", ".tlr")).last_tick == second);
}

TEST_CASE("a long-lived room is split into files that join up, within the limit on size") {
    FakeDisk disk;
    disk.open("recordings/2020-01-01/keepsake.tlr", Disk::Access::create);
    const Retention retention{.max_bytes = 100'000};
    DriftServer server{disk, retention};
    DriftRoom& room = server.open("a", 16);
    for (int i = 0; i < 400; ++i) {
        server.run(second);
        REQUIRE(disk.used() < retention.max_bytes + 10'000);
    }
    server.stop(RoomEnd::suspended);
    CHECK(server.store.stats.files_deleted.get() > 5);
    CHECK(disk.paths(".room").size() == 1);

    std::vector<std::string> paths = disk.paths(".tlr");
    REQUIRE(std::erase(paths, "recordings/2020-01-01/keepsake.tlr") == 1);
    REQUIRE(paths.size() > 2);
    for (std::size_t i = 1; i < paths.size(); ++i) {
        CHECK(verify_on(disk, paths[i - 1]).end == RecordingEnd::continued);
        CHECK(verify_on(disk, paths[i - 1]).last_tick == verify_on(disk, paths[i]).first_tick);
    }
    CHECK(DriftServer{disk}.store.recovered.rooms.at(0).world == room.image().world);
}

TEST_CASE("old recordings are deleted, but never one that recovery needs") {
    FakeDisk disk;
    {
        DriftServer server{disk};
        server.open("needed", 2);
        server.open("over", 2).end(RoomEnd::closed);
        server.run(second);
    }
    disk.clock += 3600;
    const Retention retention = GENERATE(Retention{.max_age = 30min}, Retention{.max_bytes = 1});
    DriftServer{disk, retention, later_drift_games()}.run(second);
    CHECK(disk.paths(".tlr") == std::vector{path_with(disk, "needed", ".tlr")});
    CHECK(DriftServer{disk}.store.recovered.rooms.size() == 1);
}

TEST_CASE("age deletes nothing unless it is asked to, and every deletion is logged") {
    FakeDisk disk;
    {
        DriftServer server{disk};
        server.open("over", 2);
        server.run(second);
        server.stop(RoomEnd::closed);
    }
    disk.open("journal/2020-01-01T000000Z-kept-1.aside", Disk::Access::create);
    disk.clock += 400 * 86'400;
    DriftServer{disk}.run(second);
    REQUIRE(disk.paths(".tlr").size() == 1);
    REQUIRE(disk.paths(".aside").size() == 1);

    DriftServer server{disk, {.max_age = 24h}};
    server.run(second);
    CHECK(disk.paths(".tlr").empty());
    CHECK_THAT(all_warnings(server), ContainsSubstring("deleted 1 recordings past --keep-days"));
    CHECK_THAT(all_warnings(server), ContainsSubstring("kept-1.aside"));
}

TEST_CASE("a running room whose files are deleted gets new ones") {
    FakeDisk disk;
    DriftServer server{disk};
    DriftRoom& room = server.open("a", 2);
    server.run(second);
    disk.remove(disk.paths(GENERATE(".tlr", ".room")).at(0));
    server.run(8 * second);
    CHECK_THAT(all_warnings(server), ContainsSubstring("has been deleted"));
    server.stop(RoomEnd::suspended);
    CHECK(DriftServer{disk}.store.recovered.rooms.at(0).tick == room.now());
}

TEST_CASE("a room's name cannot steer where its files go, and comes back whole") {
    const std::string name = "../\x1b[2J/caf\xc3\xa9";
    FakeDisk disk;
    crash_with(disk, {name});
    CHECK(disk.paths(".tlr") ==
          std::vector<std::string>{"recordings/2027-01-15/2027-01-15T080000Z-_____2J_caf__-1.tlr"});
    CHECK(DriftServer{disk}.store.recovered.rooms.at(0).spec.name == name);
    CHECK(all_warnings(DriftServer{disk, {}, Games{}}).find('\x1b') == std::string::npos);
}

TEST_CASE("secrets are recovered, and no record of a recording holds them") {
    FakeDisk disk;
    RoomImage image = new_room("private", 7);
    image.spec.listed = false;
    image.spec.player_limit = 4;
    image.spec.password = PasswordVerifier{{'s', 'a', 'l', 't'}, {'h', 'a', 's', 'h'}};
    {
        DriftServer server{disk};
        DriftRoom& room = server.open(image);
        room.join(1, "Ada");
        server.run(second);
        image = room.image();
    }
    const RoomImage recovered = DriftServer{disk}.store.recovered.rooms.at(0);
    CHECK(recovered.spec == image.spec);
    CHECK(recovered.seats == image.seats);

    const MemorySource recording{disk.bytes(disk.paths(".tlr").at(0))};
    ChunkReader chunks{recording, recording_format};
    while (const std::optional<Chunk> chunk = chunks.next()) {
        const Bytes payload = chunks.payload(*chunk);
        CHECK(std::ranges::search(payload, image.seats[0].ticket_hash).empty());
        CHECK(std::ranges::search(payload, image.spec.password->salt).empty());
        CHECK(std::ranges::search(payload, image.spec.password->hash).empty());
    }
}

}  // namespace tickline::test
