#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "base/counter.hpp"

namespace tickline {

// Why a datagram, or a connection, was given up without a word to its sender.
enum class Drop : std::uint8_t {
    malformed,           // Not a datagram of this protocol.
    wrong_version,       // Answered with the versions that we speak.
    bad_cookie,          // Forged or expired; answered with a fresh one.
    reply_budget,        // Too many first contacts to answer them all.
    source_budget,       // Too many handshakes from one address.
    handshake_budget,    // Too many handshakes waiting.
    bad_key,             // An ephemeral key of low order.
    not_accepting,       // Every connection id is taken, or the server is stopping.
    abandoned,           // A handshake that no join followed.
    unknown_connection,  // No connection has this id.
    replayed,            // Seen before, or too old to tell.
    forged,              // Failed decryption.
    bad_frame,           // Authentic, but against the rules.
    not_open,            // A message before the join or after the close.
    timed_out,           // A link that fell silent or stopped acknowledging.
    overflowed,          // A link whose reliable messages passed their limit.
    bad_pass,            // Refused, so that the client makes the whole handshake.
};

inline constexpr auto drop_names = std::to_array<std::string_view>(
    {"malformed", "wrong_version", "bad_cookie", "reply_budget", "source_budget",
     "handshake_budget", "bad_key", "not_accepting", "abandoned", "unknown_connection", "replayed",
     "forged", "bad_frame", "not_open", "timed_out", "overflowed", "bad_pass"});
static_assert(drop_names.size() == static_cast<std::size_t>(Drop::bad_pass) + 1);

// Any thread may read these.
struct ChannelStats {
    Counter datagrams_received;
    Counter datagrams_sent;
    Counter bytes_received;  // Of UDP payload.
    Counter bytes_sent;
    Counter handshakes;
    Counter passes;
    Counter retransmissions;
    Counter migrations;
    Counter connections;                           // Now, with the half-open and the closing.
    Counter half_open;                             // Now.
    std::array<Counter, drop_names.size()> drops;  // In the order of drop_names.

    void count(Drop cause) { drops[static_cast<std::size_t>(cause)].add(); }
    [[nodiscard]] std::uint64_t dropped(Drop cause) const {
        return drops[static_cast<std::size_t>(cause)].get();
    }
};

}  // namespace tickline
