#pragma once

// The seam between rooms and whatever carries their messages: the secure channel, a WebSocket or a
// test. Nothing above it sees a datagram or a key.

#include <cstddef>
#include <cstdint>

#include "protocol/address.hpp"
#include "protocol/tick_time.hpp"
#include "tickline/state.hpp"

namespace tickline {

inline constexpr std::size_t max_datagram_bytes = 1200;
inline constexpr std::size_t max_unreliable_bytes = 1168;
// A welcome holds a level of up to 4 MiB with its maps, and a stage with up to 4 MiB of tiles.
// Clients send nothing larger than a join with a token.
inline constexpr std::size_t max_server_message_bytes = 9 << 20;
inline constexpr std::size_t max_client_message_bytes = 4096;

// One client, as the server sees it. It is valid from on_open until close() or on_lost.
class Link {
public:
    // Neither call ever re-enters the LinkHandler.
    virtual void send_reliable(Bytes message) = 0;    // Once and in order, or the link is lost.
    virtual void send_unreliable(Bytes message) = 0;  // At most max_unreliable_bytes.
    // Gives the link up. What was sent reliably is still delivered, for a second at most.
    virtual void close() = 0;

    [[nodiscard]] virtual Address peer() const = 0;
    // True while earlier messages still wait in a queue. The next snapshot is then left out.
    [[nodiscard]] virtual bool backed_up() const { return false; }
    virtual void prepare_to_send() const {}  // A hint, for the cache.

    std::uint32_t session = 0;  // The handler's own, to find its state without a search.

protected:
    ~Link() = default;
};

// Messages are aligned to 8 bytes and valid only during the call. A handler may send on and close
// any link from inside these calls.
class LinkHandler {
public:
    // A link opens with its first reliable message, the join.
    virtual void on_open(Link& link, Bytes join, Time now) = 0;
    virtual void on_reliable(Link& link, Bytes message, Time now) = 0;
    virtual void on_unreliable(Link& link, Bytes message, Time now) = 0;
    virtual void on_lost(Link& link, Time now) = 0;
    // A hint for the cache, given with one datagram ahead of the link's and again with none.
    virtual void prepare_to_receive(const Link& /*link*/, std::size_t /*ahead*/) {}

protected:
    ~LinkHandler() = default;
};

}  // namespace tickline
