#pragma once

#include "protocol/link.hpp"
#include "protocol/snapshot/input_report.hpp"
#include "protocol/snapshot/source.hpp"

namespace tickline {

enum class SnapshotKind : std::uint8_t { none, full, delta, subset };

// What one call of SnapshotStream::send did.
struct SnapshotSent {
    SnapshotKind kind = SnapshotKind::none;  // None: held back for the link's or the budget's sake.
    std::uint8_t messages = 0;
    std::uint16_t entities_deferred = 0;  // Left for a later snapshot.
    std::uint16_t cues_dropped = 0;       // Too many or too old to repeat.
    std::uint32_t bytes = 0;
};

// The server's end of one client's snapshots.
class SnapshotStream {
public:
    // Begins an epoch. A budget of 0 leaves the rate to the stream.
    void start(std::uint32_t epoch, std::uint32_t max_bytes_per_second);
    // From an Inputs message of this epoch. Any values are harmless.
    void acknowledge(Tick ack_tick, std::uint32_t ack_bits, Time now);
    // Once after each SnapshotSource::record. `watched` is the client's own slot, the one that a
    // spectator follows, or no_slot.
    SnapshotSent send(SnapshotSource& source, Slot watched, const InputReport& report, Link& link,
                      Time now);
};

}  // namespace tickline
