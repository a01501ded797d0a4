#pragma once

// What a client sends every tick: its inputs, and which snapshots it has. It comes packed, or as a
// wire::Inputs, which is simpler to write. docs/protocol.md has both.

#include <vector>

#include "protocol/snapshot/bits.hpp"
#include "protocol/wire.hpp"

namespace tickline {

inline constexpr std::size_t max_input_runs = 128;

// The fields mean what those of wire::Inputs do.
struct InputMessage {
    struct Run {
        std::uint16_t ticks = 1;
        Input input = {};

        bool operator==(const Run&) const = default;
    };

    std::uint32_t epoch = 0;
    Tick ack_tick = -1;
    std::uint32_t ack_bits = 0;

    std::vector<Run> runs = {};  // Newest first. Without any, the rest is 0.
    Tick newest_tick = 0;
    std::size_t axes = 0;  // How many each run has.
    std::uint32_t view_hash = 0;

    bool operator==(const InputMessage&) const = default;
};

// It has to acknowledge a snapshot, and no run may be empty. The result lives in `buffer`.
Bytes pack_inputs(const InputMessage& message, snapshot::BitBuffer& buffer);

// In either form. A packed one may yet prove malformed.
bool is_input_message(Bytes bytes);

enum class InputsRead : std::uint8_t { current, other_epoch, malformed };

// `bytes` are aligned to 8. A packed message has only the low bits of its epoch and ticks, so the
// reader gives the epoch that it expects and its newest tick. `message` keeps its memory.
InputsRead read_inputs(Bytes bytes, std::uint32_t epoch, Tick tick, InputMessage& message);

}  // namespace tickline
