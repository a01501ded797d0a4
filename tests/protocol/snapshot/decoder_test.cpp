#include "protocol/wire.hpp"
#include "tests/protocol/snapshot/rig.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

// A decoder, and the message that it is about to be given.
struct Moment {
    SnapshotDecoder decoder;
    Message next;
};

Moment moment_in(const CrowdSettings& settings) {
    Rig rig(settings);
    rig.run(6);
    Moment moment{rig.decoder, {}};
    rig.on_decoded = [&](const Message& message, Decoded) { moment.next = message; };
    rig.run(1);
    return moment;
}

}  // namespace

TEST_CASE("the decoder tells a duplicate, another epoch and a missing baseline apart") {
    Moment moment = moment_in({});
    REQUIRE(is_delta(moment.next));
    CHECK(moment.decoder.decode(moment.next) == Decoded::fresh);
    CHECK(moment.decoder.decode(moment.next) == Decoded::stale);
    moment.decoder.start(Rig::epoch + 1);
    CHECK(moment.decoder.decode(moment.next) == Decoded::stale);
    moment.decoder.start(Rig::epoch);
    CHECK(moment.decoder.decode(moment.next) == Decoded::missing_baseline);
    CHECK(moment.decoder.acks().tick == -1);
}

TEST_CASE("a damaged delta is refused and changes nothing") {
    Moment moment = moment_in({.shots = GENERATE(0U, 1000U)});
    Scene before;
    moment.decoder.read_scene(before);
    for (std::size_t size = 0; size < moment.next.size(); size += 1 + (size / 16)) {
        REQUIRE(moment.decoder.decode(Bytes{moment.next}.first(size)) != Decoded::fresh);
    }
    Message damaged = moment.next;
    damaged[damaged.size() - 2] ^= 1;
    CHECK(moment.decoder.decode(damaged) == Decoded::checksum_mismatch);
    damaged = moment.next;
    damaged.push_back(0);
    CHECK(moment.decoder.decode(damaged) == Decoded::malformed);

    Scene after;
    moment.decoder.read_scene(after);
    CHECK(after == before);
    CHECK(moment.decoder.decode(moment.next) == Decoded::fresh);
}

TEST_CASE("a full snapshot with an orphan or a part too many is malformed") {
    SnapshotDecoder decoder;
    wire::FullSnapshotT full;
    full.entities.emplace_back(4, 3, no_slot, 0, 0, 0, 1, 0, white, 0, 0, 0, 1);
    CHECK(decoder.decode(encode_message(full)) == Decoded::malformed);
    full.entities.clear();
    full.part = 1;
    CHECK(decoder.decode(encode_message(full)) == Decoded::malformed);
    full.part = 0;
    CHECK(decoder.decode(encode_message(full)) == Decoded::fresh);
}

}  // namespace tickline::test
