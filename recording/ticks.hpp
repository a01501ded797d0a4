#pragma once

// The payload of a ticks chunk: for each tick, what changed in its inputs, then its state hash.
//
//     change  varint 1 + 4 * slot + (Presence, or 3 for a player who is no longer listed);
//             unless 3, the buttons as a varint and each axis as a signed varint of its difference
//     request varint 1025 for a held tick; 1026, a slot and a Joiner; 1027, a slot and a command
//     tick    changes by ascending slot, requests, a 0 byte, the low 4 bytes of the state hash
//
// Without a change, whoever played or joined on the tick before plays on with the same input.
// After a checkpoint nobody is assumed, so decoding can start there.

#include <span>
#include <vector>

#include "recording/packing.hpp"
#include "tickline/detail/simulation.hpp"

namespace tickline {

class TickEncoder {
public:
    explicit TickEncoder(std::size_t axes) : axes_(axes) {}

    void restart() { assumed_.clear(); }
    // Allocates only when `out` or the number of players outgrows its past.
    void add(std::span<const PlayerInput> inputs, const Requests& requests, std::uint64_t hash,
             std::vector<std::uint8_t>& out);

private:
    std::size_t axes_;
    std::vector<PlayerInput> assumed_;
};

class TickDecoder {
public:
    explicit TickDecoder(std::size_t axes) : axes_(axes) {}

    void restart() { inputs_.clear(); }
    [[nodiscard]] bool read(Unpacker& in);  // False for malformed bytes.

    [[nodiscard]] std::span<const PlayerInput> inputs() const { return inputs_; }
    [[nodiscard]] const Requests& requests() const { return requests_; }
    [[nodiscard]] bool matches(std::uint64_t hash) const;

private:
    [[nodiscard]] bool read_request(unsigned code, Unpacker& in);

    Requests requests_;
    std::size_t axes_;
    std::vector<PlayerInput> inputs_;
    std::array<std::uint8_t, 4> hash_{};
};

}  // namespace tickline
