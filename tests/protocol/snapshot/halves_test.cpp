#include <numeric>

#include "tests/protocol/snapshot/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

using Progress = snapshot::HalfJoiner::Progress;

std::vector<Message> halves_of(const Message& delta, Tick tick) {
    Outbox link;
    snapshot::send_in_halves(link, delta, tick);
    return link.messages;
}

Message counting_bytes(std::size_t size) {
    Message bytes(size);
    std::iota(bytes.begin(), bytes.end(), 7);
    return bytes;
}

}  // namespace

TEST_CASE("a delta goes in halves only if it has to, and they join in either order") {
    CHECK(halves_of(counting_bytes(max_unreliable_bytes), 5).size() == 1);

    const Message delta =
        counting_bytes(GENERATE(max_unreliable_bytes + 1, snapshot::max_delta_bytes));
    std::vector<Message> halves = halves_of(delta, 0x14321);
    REQUIRE(halves.size() == 2);
    CHECK(Message(halves[0].begin(), halves[0].begin() + 4) == Message{7, 0x85, 0x0C, 7});
    CHECK(Message(halves[1].begin(), halves[1].begin() + 3) == Message{7, 0x87, 0x0C});
    CHECK(halves[1].size() <= max_unreliable_bytes);

    if (GENERATE(false, true)) std::swap(halves[0], halves[1]);
    snapshot::HalfJoiner joiner;
    CHECK(joiner.add(halves[0], -1) == Progress::partial);
    CHECK(joiner.add(halves[0], -1) == Progress::stale);
    REQUIRE(joiner.add(halves[1], -1) == Progress::complete);
    CHECK(std::ranges::equal(joiner.delta(), delta));
    CHECK(joiner.add(halves[1], 0x14321) == Progress::stale);
}

TEST_CASE("a half that comes late does not displace a newer one") {
    const Message delta = counting_bytes(2000);
    snapshot::HalfJoiner joiner;
    CHECK(joiner.add(halves_of(delta, 16383)[0], 16380) == Progress::partial);
    CHECK(joiner.add(halves_of(delta, 16384)[0], 16380) == Progress::partial);
    CHECK(joiner.add(halves_of(delta, 16383)[1], 16380) == Progress::stale);
    CHECK(joiner.add(halves_of(delta, 16384)[1], 16380) == Progress::complete);
}

TEST_CASE("256 players far away get every player in every tick, also after an outage") {
    using namespace std::chrono_literals;
    Rig rig({.players = 256});
    rig.down = rig.up = {100ms, 10ms, 0.02F};
    for (int round = 0; round < 2; ++round) {
        rig.run(120);
        Tally tally = rig.run(60);
        CHECK(tally.sent[SnapshotKind::delta] == 60);
        CHECK(tally.outcomes[Decoded::partial] > 50);
        CHECK(tally.outcomes[Decoded::fresh] > 50);
        CHECK(rig.is_up_to_date());
        rig.down.loss = 1;
        rig.run(70);
        rig.down.loss = 0.02F;
    }
}

}  // namespace tickline::test
