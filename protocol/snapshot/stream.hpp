#pragma once

#include "protocol/link.hpp"
#include "protocol/snapshot/input_report.hpp"
#include "protocol/snapshot/pacer.hpp"
#include "protocol/snapshot/source.hpp"
#include "protocol/snapshot/subset.hpp"

namespace tickline {

enum class SnapshotKind : std::uint8_t { none, full, delta, subset };

// What one call of SnapshotStream::send did.
struct SnapshotSent {
    SnapshotKind kind = SnapshotKind::none;  // None: held back for the link's or the budget's sake.
    std::size_t messages = 0;
    std::size_t entities_deferred = 0;  // Left for a later snapshot.
    std::size_t cues_dropped = 0;       // More than a snapshot has room for.
    std::size_t bytes = 0;
};

// The server's end of one client's snapshots.
class SnapshotStream {
public:
    // Begins an epoch. A budget of 0 leaves the rate to the stream. A client that reads another
    // format of delta gets full snapshots, whatever it acknowledges.
    void start(std::uint32_t epoch, std::uint32_t max_bytes_per_second,
               std::uint8_t client_format = delta_format);
    // For another source within the epoch: nothing that was sent is built on.
    void restart();
    // From an Inputs message of this epoch. Any values are harmless.
    void acknowledge(Tick ack_tick, std::uint32_t ack_bits, Time now);
    // Once after each SnapshotSource::record. `watched` is the client's own slot, the one that a
    // spectator follows, or no_slot.
    SnapshotSent send(SnapshotSource& source, Slot watched, const InputReport& report, Link& link,
                      Time now);
    // Counts another unreliable message to this client against its rate. Send such messages only on
    // ticks on which a snapshot went: then they neither fill a queue nor crowd snapshots out.
    void charge(std::size_t bytes) { pacer_.charge(bytes, 1); }
    [[nodiscard]] std::size_t bytes_per_second() const { return pacer_.bytes_per_second(); }

private:
    [[nodiscard]] std::int32_t rate_cap() const;
    [[nodiscard]] unsigned oldest_baseline() const;
    [[nodiscard]] std::size_t subset_limit(SnapshotSource& source, std::size_t limit) const;
    void age_to(Tick tick);
    void forget_baselines();
    SnapshotSent send_full(SnapshotSource& source, const snapshot::Personal& personal, Link& link);
    SnapshotSent send_delta(SnapshotSource& source, const snapshot::Personal& personal, Link& link);
    void write_front(snapshot::BitWriter& out, const snapshot::History& history,
                     const snapshot::DeltaHeader& header, const snapshot::Personal& personal) const;

    std::uint32_t epoch_ = 0;
    Slot watched_ = no_slot;
    bool reads_deltas_ = true;
    Tick watched_since_ = 0;
    Tick first_tick_ = -1;
    Tick tick_ = -1;  // Of the last call of send(), made at time_.
    Time time_;
    Tick last_sent_ = -1;

    // Bit n is for the snapshot of tick_ - n.
    std::uint64_t sent_whole_ = 0;  // Deltas that leave the client with the whole scene.
    std::uint64_t usable_ = 0;      // Those of them that it has acknowledged, and still holds.
    std::uint64_t unacked_subsets_ = 0;

    // The newest snapshots acknowledged, or -1.
    Tick acked_ = -1;  // Of any kind. Deltas begin once there is one.
    Tick delta_base_ = -1;
    Tick whole_base_ = -1;

    Tick last_subset_ = -1;
    std::unique_ptr<snapshot::SubsetLedger> ledger_;
    snapshot::Pacer pacer_;
};

}  // namespace tickline
