#pragma once

// The Ethernet, IP and UDP headers around a datagram, which the kernel would otherwise handle.

#include <optional>

#include "protocol/channel/datagram.hpp"

namespace tickline::xdp {

inline constexpr std::size_t ethernet_header_bytes = 14;
inline constexpr std::size_t ipv4_header_bytes = 20;  // With options, a packet is the kernel's.
inline constexpr std::size_t ipv6_header_bytes = 40;
inline constexpr std::size_t udp_header_bytes = 8;
inline constexpr std::size_t max_header_bytes =
    ethernet_header_bytes + ipv6_header_bytes + udp_header_bytes;

// Our end of every frame.
struct Station {
    MacAddress mac{};
    std::uint32_t interface_index = 0;
    std::uint16_t port = 0;
};

// Takes a frame that the filter let through. Gives nothing if the kernel would have dropped it: for
// a wrong length or checksum, or a sender that cannot be on a network.
std::optional<Datagram> read_frame(Bytes frame, const Station& self);

// Writes the headers into the max_header_bytes before `payload`, and returns the whole frame.
Bytes write_frame(std::span<std::uint8_t> payload, const Route& route, const Station& self);

}  // namespace tickline::xdp
