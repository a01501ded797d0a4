#include "tests/server/journal/checks.hpp"

namespace tickline::test {
namespace {

Redirect elsewhere() {
    return {"192.0.2.1:7777", {1, 2, 3}, "wss://example.org"};
}

// Runs one durable step to its end. True if it succeeded.
template <class... Parameters>
bool perform(DriftServer& server, void (JournalWriter::*step)(Parameters...),
             const auto&... arguments) {
    std::optional<std::string> error;
    (server.store.writer.*step)(arguments..., [&](const std::string& text) { error = text; });
    server.store.run(server.now);
    return error.value().empty();
}

}  // namespace

TEST_CASE("once a handover has succeeded, no crash or power cut brings the room back") {
    const auto seed = GENERATE(range(0U, 60U));
    CAPTURE(seed);
    FakeDisk disk{seed};
    crash_with(disk, {"a"}, 6 * second);
    DriftServer server{disk};
    server.adopt_all();
    const RoomSpec spec = server.rooms.front().image().spec;
    disk.die_after(seed % 20);
    const bool handed_over =
        perform(server, &JournalWriter::hand_over, spec.id, elsewhere(), "move 1");
    CHECK((handed_over || disk.dead()));
    disk.cut_power();

    const Recovered recovered = DriftServer{disk}.store.recovered;
    if (handed_over) {
        REQUIRE(recovered.moved.size() == 1);
        CHECK(recovered.moved[0].spec == spec);
        CHECK(recovered.moved[0].redirect == elsewhere());
        CHECK(recovered.moved[0].note == "move 1");
    }
    CHECK(recovered.rooms.size() + recovered.moved.size() == 1);
}

TEST_CASE("a handover that the disk refuses leaves the room where it was") {
    FakeDisk disk;
    DriftServer server{disk};
    DriftRoom& room = server.open("a", 2);
    server.run(second);
    server.store.writer.drain(server.now);
    disk.capacity = disk.used() + 5;
    CHECK_FALSE(perform(server, &JournalWriter::hand_over, room.image().spec.id, elsewhere(), ""));
    disk.capacity = FakeDisk::unlimited;
    room.join(5, "late");
    server.run(second);
    server.stop(RoomEnd::suspended);
    CHECK(DriftServer{disk}.store.recovered.rooms.at(0).seats == room.image().seats);
}

TEST_CASE("a staged room outlasts a power cut, and runs only once committed") {
    FakeDisk source_disk;
    DriftServer source{source_disk};
    DriftRoom& room = source.open("a", 3);
    source.run(100);
    const RoomImage image = room.image();

    FakeDisk disk{GENERATE(range(0U, 5U))};
    {
        DriftServer target{disk};
        REQUIRE(
            perform(target, &JournalWriter::stage, image, "from there", std::vector<RoomEvent>{}));
    }
    disk.cut_power();
    DriftServer target{disk};
    CHECK(target.store.recovered.rooms.empty());
    const StagedRoom& staged = target.store.recovered.staged.at(0);
    CHECK(staged.note == "from there");
    CHECK(staged.image.seats == image.seats);

    const bool commits = GENERATE(true, false);
    REQUIRE(
        perform(target, commits ? &JournalWriter::commit : &JournalWriter::abort, image.spec.id));
    disk.cut_power();
    const Recovered recovered = DriftServer{disk}.store.recovered;
    CHECK(recovered.staged.empty());
    REQUIRE(recovered.rooms.size() == (commits ? 1 : 0));
    if (commits) CHECK(room.has_been(recovered.rooms[0]));
}

TEST_CASE("a room that moves away and back is no longer redirected") {
    FakeDisk disk;
    DriftServer server{disk};
    DriftRoom& room = server.open("a", 3);
    server.run(100);
    const RoomImage image = room.image();
    REQUIRE(perform(server, &JournalWriter::hand_over, image.spec.id, elsewhere(), ""));
    room.end(RoomEnd::moved);
    server.run(second);
    const RecordingSummary left = verify_on(disk, disk.paths(".tlr").at(0));
    CHECK(left.end == RecordingEnd::moved);
    CHECK(left.last_tick == image.tick);

    REQUIRE(perform(server, &JournalWriter::stage, image, "", std::vector<RoomEvent>{}));
    REQUIRE(perform(server, &JournalWriter::commit, image.spec.id));
    CHECK(DriftServer{disk}.store.recovered.moved.empty());
    server.open(image);
    server.run(second);
    CHECK(DriftServer{disk}.store.recovered.rooms.at(0).tick > image.tick);
    server.stop(RoomEnd::closed);
    CHECK(disk.list(ledger_folder).empty());
}

}  // namespace tickline::test
