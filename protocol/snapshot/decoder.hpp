#pragma once

#include <span>

#include "protocol/snapshot/input_report.hpp"
#include "tickline/events.hpp"
#include "tickline/scene.hpp"
#include "tickline/state.hpp"

namespace tickline {

namespace wire {
struct FullSnapshot;
}

// Whether a message from a room is a delta snapshot rather than a FlatBuffers message.
inline bool is_delta(Bytes message) {
    return !message.empty() && (message[0] & 1) != 0;
}

enum class Decoded : std::uint8_t {
    fresh,    // The newest snapshot so far. Only this outcome changes what the decoder shows.
    partial,  // One part of a full snapshot whose other parts are still awaited.
    stale,    // A duplicate, overtaken by a newer snapshot, or of another epoch.
    malformed,
    missing_baseline,
    checksum_mismatch,
};

struct SnapshotAcks {
    Tick tick = -1;          // For Inputs.ack_tick.
    std::uint32_t bits = 0;  // For Inputs.ack_bits.
};

struct TimedCue {
    Tick tick = 0;
    Cue cue;

    bool operator==(const TimedCue&) const = default;
};

// The client's end of a SnapshotStream.
class SnapshotDecoder {
public:
    void start(std::uint32_t epoch);
    Decoded decode(Bytes message);  // A delta, or a Message that holds a FullSnapshot.
    Decoded decode(const wire::FullSnapshot& part);  // If the caller has verified the message.

    [[nodiscard]] SnapshotAcks acks() const;

    // The rest describes the newest snapshot.
    [[nodiscard]] Tick tick() const;  // -1 before the first.
    [[nodiscard]] Slot watched() const;
    [[nodiscard]] const InputReport& input_report() const;
    // Those that it was the first to bring, oldest first.
    [[nodiscard]] std::span<const TimedCue> new_cues() const;
    // Whether it was a subset, in which some entities are from earlier ticks or not yet known.
    [[nodiscard]] bool is_subset() const;
    void read_scene(Scene& scene) const;
    // Also gives, for each of scene.entities, the tick that it is from.
    void read_scene(Scene& scene, std::vector<Tick>& entity_ticks) const;
};

}  // namespace tickline
