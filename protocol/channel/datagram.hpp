#pragma once

// What passes between the channel and a network, real or simulated.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "protocol/link.hpp"

namespace tickline {

using MacAddress = std::array<std::uint8_t, 6>;

// The way to a client.
struct Route {
    Address remote;
    Ip local{};               // The address that it asked, or zeros if the socket has only one.
    std::uint32_t scope = 0;  // The interface, for a link-local IPv6 address.
    MacAddress next_hop{};    // Who passed it to us, or zeros if the kernel finds the way.

    bool operator==(const Route&) const = default;
};

struct Datagram {
    Bytes bytes;
    Route route;
};

using DatagramBuffer = std::span<std::uint8_t, max_datagram_bytes>;

// A datagram is sealed where it will be sent from: take the buffer, fill it, then commit it.
class DatagramSink {
public:
    virtual DatagramBuffer buffer() = 0;
    virtual void commit(std::size_t size, const Route& route) = 0;

protected:
    ~DatagramSink() = default;
};

// Set in the first byte of every sealed datagram. Towards the server, the rest of that byte names
// the worker that owns the connection, which is all that the kernel needs to steer it.
inline constexpr std::uint8_t sealed_bit = 0x80;
inline constexpr std::size_t max_workers = 128;

}  // namespace tickline
