#include "tests/protocol/snapshot/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using namespace std::chrono_literals;

TEST_CASE("a narrow link gets fewer snapshots and no growing queue, and recovers") {
    const std::int64_t capacity = GENERATE(1500, 3000);
    const Duration buffer = GENERATE(Duration{1h}, Duration{300ms});
    CAPTURE(capacity, buffer.count());
    Rig rig({.players = 8});
    rig.set_round_trip(100ms);
    rig.run(120);
    rig.down.bytes_per_second = capacity;
    rig.down.buffer = buffer;
    rig.run(600);
    Tally tally = rig.run(1200);
    CHECK(tally.longest_queue / 1ms < 300);
    CHECK(tally.sent[SnapshotKind::none] > 200);
    CHECK(tally.bytes > static_cast<std::size_t>(capacity) * 20 * 6 / 10);

    rig.down.bytes_per_second = 0;
    rig.run(480);
    CHECK(rig.run(60).sent[SnapshotKind::delta] == 60);
}

TEST_CASE("a link that is narrow from the start gets no growing queue in a large room") {
    Rig rig({.players = 64, .shots = 100});
    rig.set_round_trip(100ms);
    rig.down.bytes_per_second = 12'000;
    CHECK(rig.run(600).longest_queue / 1ms < 3000);
    Tally tally = rig.run(600);
    CHECK(tally.longest_queue / 1ms < 300);
    CHECK(tally.bytes > 12'000 * 10 * 6 / 10);
}

TEST_CASE("loss, jitter and a slow client are not taken for a narrow link") {
    const auto seed = GENERATE(range(0U, 3U));
    CAPTURE(seed);
    Rig rig({.seed = seed, .players = 2});
    rig.down = rig.up = {55ms, 40ms, seed == 0 ? 0.3F : 0.05F};
    rig.ticks_per_ack = seed == 1 ? 6 : 1;
    rig.run(60);
    CHECK(rig.run(1800).sent[SnapshotKind::none] == 0);
}

TEST_CASE("a path that becomes longer costs only a moment of fewer snapshots") {
    Rig rig({.players = 2});
    rig.set_round_trip(30ms);
    rig.run(120);
    rig.set_round_trip(250ms);
    CHECK(rig.run(180).sent[SnapshotKind::none] < 45);
    CHECK(rig.run(300).sent[SnapshotKind::none] == 0);
}

TEST_CASE("other messages count against the budget") {
    SnapshotSource source;
    SnapshotStream stream;
    Outbox link;
    stream.start(0, 10'000);
    std::size_t bytes = 0;
    for (Tick tick = 1; tick <= 600; ++tick) {
        source.record(tick, {}, {});
        const SnapshotSent sent = stream.send(source, no_slot, {}, link, {});
        if (sent.kind == SnapshotKind::none) continue;
        stream.charge(1000);
        bytes += sent.bytes + 1000;
    }
    CHECK(bytes > 90'000);
    CHECK(bytes < 100'000);
}

}  // namespace tickline::test
