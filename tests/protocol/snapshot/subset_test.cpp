#include "tests/protocol/snapshot/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using namespace std::chrono_literals;

TEST_CASE("a client joins 256 ships and 2,000 shots over a lossy link") {
    Rig rig({.players = 256, .shots = 2000});
    rig.down = rig.up = {50ms, 10ms, 0.05F};
    rig.run(120);
    Tally tally = rig.run(90);
    CHECK(tally.sent[SnapshotKind::subset] == 90);
    CHECK(tally.entities_deferred > 0);
    CHECK(rig.shown.players.size() == 256);
    CHECK(rig.shown.entities.size() > rig.crowd.scene.entities.size() * 8 / 10);
    CHECK(tally.all.worst <= 180);
    CHECK(tally.near.mean() * 3 <= tally.all.mean());

    rig.frozen = true;
    rig.run(120);
    CHECK(rig.is_up_to_date());
}

TEST_CASE("a client passes from whole snapshots to subsets and back") {
    Rig rig({.players = 8});
    rig.down = rig.up = {40ms, 20ms, 0.1F, 0.1F};
    for (int round = 0; round < 2; ++round) {
        rig.crowd.settings = {.players = 8};
        rig.run(90);
        CHECK(rig.run(20).sent[SnapshotKind::delta] == 20);
        CHECK(rig.is_up_to_date());
        rig.crowd.settings = {.players = 120, .shots = 1500};
        CHECK(rig.run(40).sent[SnapshotKind::subset] == 40);
    }
}

TEST_CASE("a byte budget holds, and under it nothing starves") {
    const std::uint32_t budget = GENERATE(3000U, 20'000U);
    const bool acknowledges = GENERATE(true, false);
    CAPTURE(budget, acknowledges);
    const std::size_t players = budget > 3000 ? 160 : 64;
    Rig rig({.players = players}, 1, budget);
    rig.set_round_trip(50ms);
    rig.up.loss = acknowledges ? 0 : 1;
    const Tally tally = rig.run(600);
    CHECK(tally.bytes <= (budget * 10) + (2 * max_datagram_bytes));
    CHECK(tally.bytes >= budget * 8);
    if (acknowledges || budget > 3000) {
        CHECK(rig.shown.entities.size() == players * 3);
        CHECK(rig.shown.players.size() == players);
    }
}

TEST_CASE("the largest family arrives under the smallest budget, and a larger one is refused") {
    Scene scene;
    for (EntityId id = 0; id < 16; ++id) {
        scene.entities.push_back({id,
                                  id == 0 ? no_entity : EntityId{0},
                                  60000,
                                  60000,
                                  255,
                                  255,
                                  255,
                                  255,
                                  1,
                                  {1e9F, -1e9F},
                                  11.0F * static_cast<float>(id),
                                  1e9F});
    }
    SnapshotSource source;
    SnapshotStream stream;
    SnapshotDecoder decoder;
    Outbox link;
    stream.start(0, 1);
    SnapshotSent sent;
    for (Tick tick = 1; sent.kind != SnapshotKind::subset; ++tick) {
        REQUIRE(tick < 100);
        source.record(tick, scene, {});
        sent = stream.send(source, no_slot, {}, link, {});
        if (sent.messages > 0) REQUIRE(decoder.decode(link.messages.back()) == Decoded::fresh);
        stream.acknowledge(decoder.acks().tick, 0, {});
    }
    CHECK(sent.entities_deferred == 0);

    scene.entities.push_back({.id = 16, .parent = 0});
    CHECK_THROWS_WITH(source.record(100, scene, {}), ContainsSubstring("at most 15 children"));
}

}  // namespace tickline::test
