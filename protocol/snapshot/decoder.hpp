#pragma once

#include <span>

#include "protocol/snapshot/full.hpp"
#include "protocol/snapshot/subset.hpp"

namespace tickline {

// Whether a message from a room is a delta snapshot rather than a FlatBuffers message.
inline bool is_delta(Bytes message) {
    return !message.empty() && (message[0] & 1) != 0;
}

enum class Decoded : std::uint8_t {
    fresh,    // The newest snapshot so far. Only this outcome changes what the decoder shows.
    partial,  // One part of a snapshot whose other parts are still awaited.
    stale,    // A duplicate, overtaken by a newer snapshot, or of another epoch.
    malformed,
    missing_baseline,
    checksum_mismatch,
};

struct SnapshotAcks {
    Tick tick = -1;          // For Inputs.ack_tick.
    std::uint32_t bits = 0;  // For Inputs.ack_bits.
};

// The client's end of a SnapshotStream.
class SnapshotDecoder {
public:
    void start(std::uint32_t epoch);
    Decoded decode(Bytes message);  // A delta, or a Message that holds a FullSnapshot.
    Decoded decode(const wire::FullSnapshot& part);  // If the caller has verified the message.

    [[nodiscard]] SnapshotAcks acks() const { return acks_; }

    // The rest describes the newest snapshot.
    [[nodiscard]] Tick tick() const { return tick_; }  // -1 before the first.
    [[nodiscard]] Slot watched() const { return newest().personal.watched; }
    [[nodiscard]] const InputReport& input_report() const { return newest().personal.report; }
    // Those that it was the first to bring, oldest first.
    [[nodiscard]] std::span<const TimedCue> new_cues() const { return new_cues_; }
    // Whether it was a subset, in which some entities are from earlier ticks or not yet known.
    [[nodiscard]] bool is_subset() const { return !newest().whole; }
    void read_scene(Scene& scene) const;
    // Also gives, for each of scene.entities, the tick that it is from.
    void read_scene(Scene& scene, std::vector<Tick>& entity_ticks) const;

private:
    // A snapshot that may serve as a baseline. For a subset, only what that subset brought.
    struct Held {
        snapshot::Frame frame;
        snapshot::Personal personal;
        bool whole = true;
    };

    [[nodiscard]] const Held& newest() const;
    [[nodiscard]] const Held* baseline(Tick tick, unsigned age) const;
    Held& begin_draft(Tick tick);
    Decoded decode_half(Bytes message);
    Decoded decode_delta(Bytes message);
    Decoded read_subset_body(snapshot::BitReader& in, unsigned age, Held& draft,
                             std::uint32_t& digest);
    void merge(const snapshot::Frame& subset, const snapshot::KeySet& replaced);
    void accept_draft(Tick oldest_needed);
    void acknowledge(Tick tick);

    std::uint32_t epoch_ = 0;
    Tick tick_ = -1;
    SnapshotAcks acks_;
    // The first held_count_, oldest first, are in use. The next is the draft being decoded.
    std::vector<Held> held_;
    std::size_t held_count_ = 0;
    std::vector<TimedCue> new_cues_;
    std::vector<TimedCue> draft_cues_;
    snapshot::MergedScene merged_;  // What is shown while the newest snapshot is a subset.
    snapshot::MergedScene draft_merged_;
    snapshot::FullReader full_reader_;
    snapshot::HalfJoiner halves_;
};

}  // namespace tickline
