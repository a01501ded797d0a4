#include <limits>

#include "tests/protocol/snapshot/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {

using namespace std::chrono_literals;

TEST_CASE("whatever the link does, a client decodes what the server meant") {
    const auto seed = GENERATE(range(0U, 24U));
    CAPTURE(seed);
    Random random((seed + 1) * 40503U * 40503U);
    const std::array<Tick, 4> first_ticks{0, 4000, 7LL * 24 * 3600 * 60, (1LL << 32) - 100};
    const std::array<std::uint32_t, 3> budgets{0, 0, 20'000};
    Rig rig({seed, 1 + random.below(12), random.below(3) * 60, true}, first_ticks[seed % 4],
            budgets[seed % 3]);
    rig.down = {random.below(150) * 1ms, random.below(60) * 1ms, random.unit() * 0.3F, 0.1F};
    rig.up = rig.down;
    for (int second = 0; second < 4; ++second) {
        rig.watched = random.below(5) == 0 ? no_slot : random.below(4);
        REQUIRE(rig.run(60).outcomes[Decoded::fresh] + second > 0);
    }
    rig.down = rig.up = {};
    rig.frozen = true;
    rig.run(120);
    REQUIRE(rig.is_up_to_date());
}

TEST_CASE("each cue is heard once, with its tick, on a lossy link") {
    const auto seed = GENERATE(range(0U, 4U));
    CAPTURE(seed);
    Rig rig({.seed = seed, .players = 8});
    rig.down = rig.up = {60ms, 40ms, 0.2F, 0.2F};
    if (seed == 0) rig.up.loss = 1;
    rig.run(400);
    REQUIRE(rig.cues_heard.size() > 20);
    REQUIRE(rig.cues_heard == rig.cues_meant_until(rig.decoder.tick()));
}

TEST_CASE("of too many cues a client gets its own, and the rest are counted") {
    const Scene scene{.players = {{.slot = 0}}};
    std::vector<Cue> cues(200, {1, 9});
    cues.front() = {2, 0};
    SnapshotSource source;
    SnapshotStream stream;
    SnapshotDecoder decoder;
    Outbox link;
    source.record(1, scene, cues);
    const SnapshotSent sent = stream.send(source, 0, {}, link, {});
    REQUIRE(decoder.decode(link.messages.at(0)) == Decoded::fresh);
    CHECK(decoder.new_cues().front() == TimedCue{1, {2, 0}});
    CHECK(decoder.new_cues().size() + sent.cues_dropped == cues.size());
}

TEST_CASE("sixteen running, jumping players take under 100 bytes a snapshot") {
    Rig rig({.players = 16});
    rig.set_round_trip(GENERATE(0ms, 30ms));
    rig.run(30);
    Tally tally = rig.run(300);
    CHECK(tally.sent[SnapshotKind::delta] == 300);
    CHECK(tally.bytes / 300 < 100);
}

TEST_CASE("a scene at rest costs the same whatever its size") {
    const auto bytes_at_rest = [](std::size_t shots) {
        Rig rig({.players = 2, .shots = shots});
        rig.run(5);
        rig.frozen = true;
        rig.run(40);
        return rig.run(10).bytes / 10;
    };
    CHECK(bytes_at_rest(0) <= 24 + 11);
    CHECK(bytes_at_rest(500) <= 24 + 13);
}

TEST_CASE("a client that acknowledges nothing gets full snapshots only") {
    Rig rig({.players = 16});
    rig.up.loss = 1;
    rig.run(40);
    Tally tally = rig.run(60);
    CHECK(tally.sent[SnapshotKind::full] == 60);
    CHECK(tally.outcomes[Decoded::partial] == 60);
    CHECK(rig.is_up_to_date());
}

TEST_CASE("a client that reads another format of delta gets full snapshots, at the full rate") {
    Rig rig({.players = 16}, 1, 0, 0);
    rig.set_round_trip(100ms);
    rig.run(40);
    CHECK(rig.run(60).sent[SnapshotKind::full] == 60);
    CHECK(rig.is_up_to_date());
}

TEST_CASE("deltas stay small when the round trip grows past the frames that were kept") {
    Rig rig({.players = 16});
    for (const Duration round_trip : {20ms, 600ms, 20ms, 600ms}) {
        rig.set_round_trip(round_trip);
        rig.run(700);
        CHECK(rig.run(60).bytes / 60 < 220);
    }
}

TEST_CASE("clients that lag about as much share a baseline, and never one that they lack") {
    struct Viewer {
        SnapshotStream stream;
        SnapshotDecoder decoder;
        std::deque<SnapshotAcks> acks;
    };
    Crowd crowd({});
    SnapshotSource source;
    std::array<Viewer, 9> viewers;
    Random random(1);
    std::map<unsigned, int> ages;
    for (Tick tick = 1; tick <= 400; ++tick) {
        crowd.step();
        source.record(tick, crowd.scene, {});
        for (std::size_t index = 0; index < viewers.size(); ++index) {
            auto& [stream, decoder, acks] = viewers[index];
            const Time now{duration_of(tick)};
            Outbox link;
            stream.send(source, 0, {}, link, now);
            for (const Message& message : link.messages) {
                if (random.below(30) == 0) continue;
                snapshot::BitReader in(message);
                if (tick > 100) ++ages[read_header(in, decoder.tick()).age];
                REQUIRE(decoder.decode(message) <= Decoded::partial);
            }
            acks.push_back(decoder.acks());
            for (; acks.size() > 5 + ((index + (tick / 50)) % 3); acks.pop_front()) {
                stream.acknowledge(acks.front().tick, acks.front().bits, now);
            }
        }
    }
    CHECK(ages[8] > 3 * (ages[6] + ages[7]));
}

TEST_CASE("the first snapshots are lost, then all acknowledgements for five seconds") {
    Rig rig({.players = 16, .shots = GENERATE(0U, 150U)});
    rig.set_round_trip(80ms);
    rig.down.loss = 1;
    rig.run(90);
    rig.down.loss = 0;
    rig.run(GENERATE(0, 30));
    rig.up.loss = 1;
    CHECK(rig.run(300).outcomes[Decoded::fresh] > 75);
    rig.up.loss = 0;
    rig.run(90);
    CHECK(rig.run(60).outcomes[Decoded::fresh] == 60);
    CHECK(rig.is_up_to_date());
}

TEST_CASE("a client comes back after a silence longer than the tick on the wire spans") {
    Rig rig({.players = 1});
    rig.run(20);
    rig.down.loss = rig.up.loss = 1;
    rig.run(4096);
    rig.down.loss = rig.up.loss = 0;
    rig.run(10);
    CHECK(rig.is_up_to_date());
}

TEST_CASE("acknowledgements older than the history still give snapshots") {
    Rig rig({.players = 2});
    rig.set_round_trip(1500ms);
    rig.run(150);
    CHECK(rig.run(60).outcomes[Decoded::fresh] == 60);
    CHECK(rig.is_up_to_date());
}

TEST_CASE("a client that lies in its acknowledgements recovers once it stops") {
    const auto seed = GENERATE(range(0U, 4U));
    CAPTURE(seed);
    Rig rig({.seed = seed, .players = 4, .shots = (seed % 2) * 200, .chaotic = true});
    Random random(seed + 1);
    bool lying = true;
    rig.tamper = [&](SnapshotAcks acks) {
        using Limits = std::numeric_limits<Tick>;
        const std::array<Tick, 6> ticks{Limits::min(), Limits::max(), -1,
                                        rig.tick + 1,  rig.tick,      rig.tick - random.below(99)};
        return lying ? SnapshotAcks{ticks[random.below(6)], random.next()} : acks;
    };
    rig.down.loss = 0.3F;
    CHECK(rig.run(150).outcomes[Decoded::missing_baseline] > 0);
    lying = false;
    rig.down.loss = 0;
    rig.frozen = true;
    rig.run(240);
    CHECK(rig.is_up_to_date());
}

TEST_CASE("nothing is sent while the link is backed up, and no cue is lost by it") {
    Rig rig({.players = 16});
    rig.run(60);
    rig.link.is_backed_up = true;
    CHECK(rig.run(40).sent[SnapshotKind::none] == 40);
    rig.link.is_backed_up = false;
    rig.run(1);
    CHECK(rig.decoder.tick() == rig.tick);
    CHECK(rig.cues_heard == rig.cues_meant_until(rig.tick));
}

}  // namespace tickline::test
