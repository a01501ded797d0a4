#include "net/xdp/frame.hpp"

#include <vector>

#include "net/host_port.hpp"
#include "tests/support/catch.hpp"

namespace tickline::xdp {
namespace {

constexpr Station sending{{2, 0, 0, 0, 0, 2}, 5, 40000};
constexpr Station receiving{{2, 0, 0, 0, 0, 1}, 7, 7777};

Ip numeric_ip(const std::string& text) {
    return resolve({text, 0}).ip;
}

std::vector<std::uint8_t> frame_between(const std::string& from, const std::string& to,
                                        std::size_t size = 21, const Station& sender = sending) {
    std::vector<std::uint8_t> memory(max_header_bytes + size, 0xA7);
    const Bytes frame =
        write_frame(std::span{memory}.last(size),
                    {{numeric_ip(to), receiving.port}, numeric_ip(from), 0, receiving.mac}, sender);
    return {frame.begin(), frame.end()};
}

}  // namespace

TEST_CASE("a frame gives its datagram and the way back, without the link's padding") {
    const auto [from, to, scope] = GENERATE(table<std::string, std::string, std::uint32_t>(
        {{"192.0.2.2", "192.0.2.1", 0}, {"fd00::2", "fd00::1", 0}, {"fe80::2", "fe80::1", 7}}));
    std::vector frame = frame_between(from, to, 3);
    frame.resize(frame.size() + 15, 0xFF);
    const auto datagram = read_frame(frame, receiving);
    REQUIRE(datagram);
    CHECK(std::ranges::equal(datagram->bytes, std::vector<std::uint8_t>(3, 0xA7)));
    CHECK(datagram->route ==
          Route{{numeric_ip(from), sending.port}, numeric_ip(to), scope, sending.mac});
}

TEST_CASE("a frame that is cut short or damaged is dropped") {
    const bool v4 = GENERATE(true, false);
    const std::vector whole =
        v4 ? frame_between("192.0.2.2", "192.0.2.1") : frame_between("fd00::2", "fd00::1");
    // IPv6 has no checksum over the eight bytes before its addresses.
    const std::size_t first_summed = ethernet_header_bytes + (v4 ? 0 : 8);
    for (std::size_t at = 0; at < whole.size(); ++at) {
        CAPTURE(v4, at);
        CHECK_FALSE(read_frame(Bytes{whole}.first(at), receiving));
        std::vector damaged = whole;
        damaged[at] ^= 0x10;
        if (at >= first_summed) CHECK_FALSE(read_frame(damaged, receiving));
    }
}

TEST_CASE("only IPv4 may leave its checksum out") {
    const auto without_checksum = [](std::vector<std::uint8_t> frame) {
        frame[frame.size() - 22] = frame[frame.size() - 23] = 0;
        return read_frame(frame, receiving).has_value();
    };
    CHECK(without_checksum(frame_between("192.0.2.2", "192.0.2.1")));
    CHECK_FALSE(without_checksum(frame_between("fd00::2", "fd00::1")));
}

TEST_CASE("a frame from a sender that cannot be on a network is dropped") {
    for (const char* from : {"127.0.0.1", "0.0.0.0", "224.0.0.1", "255.255.255.255"}) {
        CHECK_FALSE(read_frame(frame_between(from, "192.0.2.1"), receiving));
    }
    for (const char* from : {"::1", "::", "ff02::1"}) {
        CHECK_FALSE(read_frame(frame_between(from, "fd00::1"), receiving));
    }
    for (const Station& sender : {Station{{0xFF}, 5, 40000}, Station{sending.mac, 5, 0}}) {
        CHECK_FALSE(read_frame(frame_between("fd00::2", "fd00::1", 1, sender), receiving));
    }
}

}  // namespace tickline::xdp
