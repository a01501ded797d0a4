#include <random>

#include "recording/chunk.hpp"
#include "recording/ticks.hpp"
#include "tests/support/catch.hpp"

namespace tickline {

TEST_CASE("records are packed as varints, with lengths before text") {
    CHECK(pack(5U, 300U, -1, 1, std::string("hi")) ==
          std::vector<std::uint8_t>{5, 0xAC, 2, 1, 2, 2, 'h', 'i'});

    const auto extreme =
        GENERATE(std::numeric_limits<Tick>::min(), std::numeric_limits<Tick>::max());
    const std::vector<std::uint8_t> bytes = pack(extreme);
    Tick wide = 0;
    Unpacker{bytes}(wide);
    CHECK(wide == extreme);

    std::int16_t narrow = 0;
    Unpacker in{bytes};
    in(narrow);
    CHECK_FALSE(in.ok());
}

TEST_CASE("a length that no bytes back is refused") {
    const std::vector<std::uint8_t> bytes = pack(std::uint64_t{1} << 40);
    std::string text;
    Unpacker in{bytes};
    in(text);
    CHECK_FALSE(in.ok());
}

TEST_CASE("a tick in which no input changes takes five bytes") {
    TickEncoder encoder{0};
    std::vector<std::uint8_t> bytes;
    std::vector<PlayerInput> inputs{{2, Presence::joining, {.buttons = 9}}};
    encoder.add(inputs, {}, 0x1122334455667788, bytes);
    inputs[0].presence = Presence::playing;
    encoder.add(inputs, {}, 0xAABBCCDD, bytes);
    CHECK(bytes ==
          std::vector<std::uint8_t>{10, 9, 0, 0x88, 0x77, 0x66, 0x55, 0, 0xDD, 0xCC, 0xBB, 0xAA});
}

TEST_CASE("any series of inputs decodes as it was encoded") {
    const auto seed = GENERATE(range(1U, 10U));
    CAPTURE(seed);
    std::minstd_rand random{seed};
    TickEncoder encoder{max_axes};
    TickDecoder decoder{max_axes};
    for (std::uint64_t tick = 0; tick < 100; ++tick) {
        std::vector<PlayerInput> inputs;
        for (const Slot slot : std::array<Slot, 4>{0, 1, 40, 255}) {
            if (random() % 5 == 0) continue;
            PlayerInput& player = inputs.emplace_back();
            player.slot = slot;
            if (random() % 2 == 0) continue;
            player.presence = static_cast<Presence>(random() % 3);
            player.input.buttons = static_cast<std::uint16_t>(random());
            player.input.axes[random() % max_axes] = static_cast<std::int16_t>(random());
        }
        std::vector<std::uint8_t> bytes;
        encoder.add(inputs, {}, tick, bytes);
        Unpacker in{bytes};
        REQUIRE(decoder.read(in));
        REQUIRE(std::ranges::equal(decoder.inputs(), inputs));
        REQUIRE(decoder.matches(tick));
    }
}

TEST_CASE("a chunk is valid only where it was written") {
    const FileFormat format{"test", {1, 2, 3, 4}, 1};
    ChunkEncoder out;
    out.start_file(format);
    for (int i = 0; i < 3; ++i) out.add({.kind = 1}, pack(i));
    std::vector<std::uint8_t> bytes(out.bytes().begin(), out.bytes().end());
    const std::size_t each = (bytes.size() - preamble_bytes) / 3;
    std::copy_n(&bytes[preamble_bytes + each], each, &bytes[preamble_bytes]);

    const MemorySource source{bytes};
    CHECK_THROWS_WITH(ChunkReader(source, format).next(), ContainsSubstring("at byte 8"));
}

}  // namespace tickline
