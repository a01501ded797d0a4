#pragma once

// Ordered messages over lossy datagrams: numbered fragments, a window, selective acks and timers.
// Neither end holds any memory while it has nothing to do.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "protocol/link.hpp"

namespace tickline::channel {

// A fragment's body is its 16-bit number and up to this much of the message.
inline constexpr std::size_t max_fragment_bytes = max_unreliable_bytes - sizeof(std::uint16_t);

struct StreamLimits {
    std::uint16_t window;  // In fragments; at most 64.
    std::uint32_t max_message_bytes;
    std::uint32_t max_queued_bytes;  // Beside two messages of the largest size so far.
};

// 64 full datagrams fit the usual receive buffer of 208 KiB. The narrow window the other way bounds
// what a stranger can make the server hold.
inline constexpr StreamLimits to_client_limits{64, max_server_message_bytes, 4 << 20};
inline constexpr StreamLimits to_server_limits{8, max_client_message_bytes, 64 << 10};

struct Ack {
    std::uint8_t next = 0;   // The low byte of the first fragment that is missing.
    std::uint64_t held = 0;  // Bit n: the fragment n after it has come.
};

class Outbox {
public:
    using Transmit = std::function<void(Bytes body, bool last, bool repeat)>;

    Outbox(StreamLimits limits, std::uint16_t first) : base_(first), limits_(limits) {}

    [[nodiscard]] bool push(Bytes message);  // False past a limit.
    void transmit(Time now, const Transmit& send);
    // Acks must come in the order sent. False if this one names a fragment that never left.
    [[nodiscard]] bool acknowledge(Ack ack, Time now);

    [[nodiscard]] bool empty() const { return fragments_.empty(); }
    [[nodiscard]] bool backed_up() const { return fragments_.size() > in_flight_; }
    [[nodiscard]] bool stalled(Time now) const;
    [[nodiscard]] Time deadline() const { return deadline_; }
    [[nodiscard]] std::optional<Duration> round_trip() const { return round_trip_; }

private:
    struct Fragment {
        std::vector<std::uint8_t> body;
        bool last = false;
        bool acknowledged = false;
        int transmissions = 0;
        Time first_sent{};
        Time due = Time::min();
    };

    void measure_round_trip(Duration sample);
    [[nodiscard]] Duration patience(int transmissions) const;

    std::uint16_t base_;  // The number of the first fragment in the list.
    std::uint16_t in_flight_ = 0;
    Time deadline_ = never;
    std::list<Fragment> fragments_;
    std::size_t queued_bytes_ = 0;
    std::size_t largest_message_ = 0;
    std::optional<Duration> round_trip_;
    Duration deviation_{};
    StreamLimits limits_;
};

class Inbox {
public:
    Inbox(StreamLimits limits, std::uint16_t first) : next_(first), limits_(limits) {}

    // False if the message has grown past its limit. A repeat is ignored.
    [[nodiscard]] bool accept(std::uint16_t number, Bytes piece, bool last);
    [[nodiscard]] Ack ack() const { return {static_cast<std::uint8_t>(next_), held_}; }

    [[nodiscard]] bool has_message() const { return !messages_.empty(); }
    std::vector<std::uint8_t> take_message();

private:
    struct Piece {
        std::uint16_t number;
        bool last;
        std::vector<std::uint8_t> bytes;
    };

    std::uint16_t next_;
    std::uint64_t held_ = 0;
    std::list<Piece> pieces_;
    std::vector<std::uint8_t> partial_;
    std::list<std::vector<std::uint8_t>> messages_;
    StreamLimits limits_;
};

}  // namespace tickline::channel
