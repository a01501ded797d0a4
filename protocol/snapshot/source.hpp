#pragma once

#include <memory>
#include <optional>
#include <span>

#include "protocol/snapshot/full.hpp"

namespace tickline {

// A room's recent scenes, and the encoding work that its clients share.
class SnapshotSource {
public:
    SnapshotSource() = default;
    SnapshotSource(const SnapshotSource&) = delete;  // The catalogue points at the history.
    SnapshotSource& operator=(const SnapshotSource&) = delete;

    // Once for each tick, before the streams send. Ticks rise, and may skip. `scene` is in order
    // (see put_in_order), and no entity in it has more than 15 children.
    void record(Tick tick, const Scene& scene, std::span<const Cue> cues);
    // Forgets the history, as at a change of level. Every stream has to start again.
    void reset();

private:
    friend class SnapshotStream;

    struct WholeDelta {
        Tick tick = -1;  // When one of its age was last encoded.
        snapshot::BitStore::Entry entry;
    };

    // How many clients had a newest baseline of each age, in one tick.
    struct Census {
        std::array<std::uint16_t, snapshot::history_ticks> clients{};
        unsigned total = 0;
    };

    // Counts a client whose newest baseline has that age, and gives the age to build on: a slightly
    // greater one of those `usable`, a bit for each, where many other clients need that anyway.
    unsigned shared_age(unsigned age, std::uint64_t usable);
    // The newest frame against the one of that age, unless that takes more than `limit_bits`, or
    // lately took far more.
    std::optional<snapshot::BitSpan> whole_delta(unsigned age, std::size_t limit_bits);
    // Made on demand and dropped when idle, since most rooms never need one.
    snapshot::Catalogue& catalogue();
    snapshot::FullWriter& full_writer();

    Census census_;
    Census last_census_;
    snapshot::BitStore store_;
    std::unique_ptr<snapshot::Catalogue> catalogue_;
    Tick catalogue_used_ = 0;
    std::unique_ptr<snapshot::FullWriter> full_writer_;
    std::array<WholeDelta, snapshot::history_ticks> whole_deltas_;
    snapshot::History history_;
};

}  // namespace tickline
