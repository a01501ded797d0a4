#include "protocol/snapshot/bits.hpp"

#include <limits>

#include "tests/support/catch.hpp"

namespace tickline::snapshot {

TEST_CASE("numbers of every size survive at every order and offset") {
    using Limits = std::numeric_limits<std::int32_t>;
    const std::array values{0, -1, 1, 255, -70000, Limits::max(), Limits::min()};
    for (unsigned order = 0; order <= 14; ++order) {
        BitBuffer buffer{};
        BitWriter out(buffer.data());
        for (const std::int32_t value : values) out.signed_number(value, order);
        BitReader in(out.bytes());
        for (const std::int32_t value : values) REQUIRE(in.signed_number(order) == value);
        REQUIRE(in.finished());
    }
}

TEST_CASE("choices and bounded numbers survive") {
    for (unsigned last = 1; last <= 17; ++last) {
        BitBuffer buffer{};
        BitWriter out(buffer.data());
        for (unsigned value = 0; value <= last; ++value) {
            out.choice(value, last);
            out.up_to(value, last);
        }
        BitReader in(out.bytes());
        for (unsigned value = 0; value <= last; ++value) {
            REQUIRE(in.choice(last) == value);
            REQUIRE(in.up_to(last) == value);
        }
        REQUIRE(in.finished());
    }
}

TEST_CASE("a reader that runs out fails and gives zeros") {
    const std::array<std::uint8_t, 1> message{0xFF};
    BitReader in(message);
    CHECK(in.field(8) == 0xFF);
    CHECK(in.ok());
    CHECK_FALSE(in.flag());
    CHECK(in.number(3) == 0);
    CHECK_FALSE(in.ok());
}

}  // namespace tickline::snapshot
