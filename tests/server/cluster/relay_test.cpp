#include "server/cluster/relay.hpp"

#include "server/cluster/room_copy.hpp"
#include "tests/server/journal/checks.hpp"

namespace tickline::test {
namespace {

// One room whose batches go through a relay to the disk, and over the wire to a standby's copy.
struct Relayed {
    explicit Relayed(std::uint64_t id = 1) : room(batches, new_room("room", id)) {
        room.reports = true;
        room.join(0, "Ada");
        room.tick();
        batches.take_arrivals([&](std::shared_ptr<RoomBuffer>& buffer) {
            relay.emplace(buffer, batches, server.store.writer.intake());
        });
    }

    void run(Tick ticks) {
        for (Tick tick = 0; tick < ticks; ++tick) {
            if (!room.ended()) room.tick();
            if (const Batch* batch = relay->collect()) {
                copy.apply(unpack_batch(pack_batch(*batch), drift_games()));
            }
            if (confirms) confirmed = relay->newest();
            relay->release(confirmed);
            server.run(1);
        }
    }

    [[nodiscard]] std::uint64_t told() { return server.store.housekeeper.feed().newest(); }

    FakeDisk disk{1};
    DriftServer server{disk};
    JournalIntake batches{server.store.writer.health(), [] {}};
    DriftRoom room;
    std::optional<Relay> relay;
    RoomCopy copy;
    bool confirms = true;
    std::uint64_t confirmed = 0;
};

TEST_CASE("a join is neither safe nor told until the standby has it") {
    Relayed rig;
    rig.run(second);
    const std::uint64_t told = rig.told();
    const Tick joined = rig.room.now() + 1;

    rig.confirms = false;
    rig.room.join(1, "Bo");
    rig.run(second);
    CHECK(rig.told() == told);
    CHECK(rig.room.safe_tick() < joined);

    rig.confirms = true;
    rig.run(second);
    CHECK(rig.told() == told + 1);
    CHECK(rig.room.safe_tick() >= joined);
}

TEST_CASE("plain play reaches the disk while the standby is silent") {
    Relayed rig;
    rig.run(second);
    rig.confirms = false;
    rig.run(2 * second);
    CHECK(verify_on(rig.disk, path_with(rig.disk, "room", ".tlr")).last_tick >
          rig.room.now() - (second / 4));
}

TEST_CASE("a room that has been taken over tells nothing more, and does not come back") {
    Relayed rig;
    rig.run(second);
    const std::uint64_t told = rig.told();
    rig.confirms = false;
    rig.room.press(DriftButton::end_round);
    rig.run(second);

    rig.relay->abandon(RoomEnd::moved);
    rig.room.end(RoomEnd::closed);
    rig.confirms = true;
    rig.run(second);
    CHECK(rig.relay->finished());
    CHECK(rig.told() == told);
    CHECK(rig.disk.paths(".room").empty());
}

TEST_CASE("a copy, and a copy of it, step to where the room is") {
    const auto seed = GENERATE(range(1U, 6U));
    CAPTURE(seed);
    Relayed rig{seed};
    rig.room.churns = seed > 1;
    for (int look = 0; look < 12; ++look) {
        rig.run(131);  // Past checkpoints, and to either side of them.
        RoomCopy next;
        next.apply(unpack_batch(pack_batch(rig.copy.as_batch()), drift_games()));
        for (const RoomImage& image : {rig.copy.replay(), next.replay()}) {
            CHECK(image.tick == rig.room.now());
            CHECK(rig.room.has_been(image));
        }
        CHECK(next.events.size() == rig.copy.events.size());
    }
}

TEST_CASE("a standby whose game steps differently does not take the room") {
    Relayed rig;
    rig.run(flawed_tick + 10);
    RoomCopy flawed;
    flawed.apply(unpack_batch(pack_batch(rig.copy.as_batch()), drift_games_with_a_flaw()));
    CHECK_THROWS_WITH(flawed.replay(), "its state's hash is not the holder's");
    CHECK_THROWS(unpack_batch(pack_batch(rig.copy.as_batch()), later_drift_games()));
}

}  // namespace
}  // namespace tickline::test
