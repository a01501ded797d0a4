#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>

namespace tickline {

// IPv6, or IPv4 in its mapped form ::ffff:a.b.c.d.
struct Ip {
    std::array<std::uint8_t, 16> bytes{};

    static constexpr Ip v4(std::uint8_t a, std::uint8_t b, std::uint8_t c, std::uint8_t d) {
        return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, a, b, c, d}};
    }
    [[nodiscard]] constexpr bool is_v4() const {
        return *this == v4(bytes[12], bytes[13], bytes[14], bytes[15]);
    }
    [[nodiscard]] constexpr bool is_loopback() const {
        constexpr Ip v6_loopback{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};
        return is_v4() ? bytes[12] == 127 : *this == v6_loopback;
    }
    // What per-address limits count by. An IPv6 host commonly commands a whole /64.
    [[nodiscard]] constexpr Ip source() const {
        Ip prefix = *this;
        if (is_v4()) return prefix;
        for (std::size_t i = 8; i < prefix.bytes.size(); ++i) prefix.bytes[i] = 0;
        return prefix;
    }
    // As two words: the default calls memcmp, several times for each datagram.
    constexpr bool operator==(const Ip& other) const {
        const auto mine = std::bit_cast<std::array<std::uint64_t, 2>>(bytes);
        const auto theirs = std::bit_cast<std::array<std::uint64_t, 2>>(other.bytes);
        return mine[0] == theirs[0] && mine[1] == theirs[1];
    }
    auto operator<=>(const Ip&) const = default;
};

struct Address {
    Ip ip;
    std::uint16_t port = 0;

    auto operator<=>(const Address&) const = default;
};

}  // namespace tickline
