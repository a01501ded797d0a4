#pragma once

// What the two ends of a connection do alike: seal, open, count and acknowledge.

#include <optional>

#include "protocol/channel/layout.hpp"
#include "protocol/channel/reliable.hpp"
#include "protocol/channel/replay_window.hpp"
#include "protocol/channel/stats.hpp"

namespace tickline::channel {

enum class Side : std::uint8_t { client, server };

// Where a datagram is decrypted, placed so that its body is aligned for FlatBuffers.
struct alignas(8) Plaintext {
    std::array<std::uint8_t, 8 - control_bytes> padding{};
    std::array<std::uint8_t, max_datagram_bytes> bytes{};
};

struct Opened {
    std::optional<Drop> drop{};  // If set, the rest means nothing.
    Kind kind = Kind::unreliable;
    bool newest = false;
    Bytes body{};
};

class Endpoint {
public:
    Endpoint(Side side, const SessionKeys& keys, ConnectionId id, CounterStart counters, Time now);

    // Returns the datagram's size. The body is at most max_unreliable_bytes.
    std::size_t seal(Kind kind, Bytes body, DatagramBuffer out, Time now);
    // Acks and fragments go on to the outbox and the inbox. After Drop::overflowed the connection
    // is of no more use.
    Opened open(Bytes datagram, Plaintext& plaintext, Time now);

    // The server names this id in all that it seals, until the client has used it.
    void reassign(ConnectionId id);

    [[nodiscard]] ConnectionId id() const { return id_; }
    [[nodiscard]] bool owes_ack() const { return owes_ack_; }
    [[nodiscard]] float loss() const { return window_.loss(); }
    [[nodiscard]] Time last_heard() const { return last_heard_; }
    [[nodiscard]] Time last_sent() const { return last_sent_; }
    [[nodiscard]] bool timed_out(Time now) const {
        return now - last_heard_ >= silence_timeout || outbox_.stalled(now);
    }

    Outbox& outbox() { return outbox_; }
    [[nodiscard]] const Outbox& outbox() const { return outbox_; }
    Inbox& inbox() { return inbox_; }
    [[nodiscard]] const Aead& opener() const { return opener_; }
    [[nodiscard]] const Aead& sealer() const { return sealer_; }

private:
    Opened read_frame(Bytes plain, bool newest, Time now);

    Side side_;
    bool owes_ack_ = false;
    bool announces_id_ = false;
    ConnectionId id_;
    std::uint64_t counter_;
    ReplayWindow window_;
    Time last_heard_;
    Time last_sent_;
    Outbox outbox_;
    Inbox inbox_;
    Aead opener_;
    Aead sealer_;
};

}  // namespace tickline::channel
