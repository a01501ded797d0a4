#pragma once

// A delta that outgrows a message goes in two. Sharing one such delta costs a big room far less
// than a subset for each client.

#include <array>
#include <vector>

#include "protocol/snapshot/bits.hpp"

namespace tickline::snapshot {

struct MessagesSent {
    std::size_t messages = 0;
    std::size_t bytes = 0;
};

// In one message if it fits.
MessagesSent send_in_halves(Link& link, Bytes delta, Tick tick);

inline bool is_half(Bytes message) {
    return message.size() > half_header_bytes && (message[1] & 1) != 0;
}

class HalfJoiner {
public:
    enum class Progress : std::uint8_t { stale, partial, complete };

    // `newest` is the tick of the last snapshot decoded.
    Progress add(Bytes half, Tick newest);
    void clear() { waiting_ = false; }
    [[nodiscard]] Bytes delta() const { return bytes_; }  // Once it is complete.

private:
    std::vector<std::uint8_t> bytes_;
    unsigned tick_ = 0;  // Its low bits.
    bool has_second_ = false;
    bool waiting_ = false;
};

}  // namespace tickline::snapshot
