#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "protocol/tick_time.hpp"

namespace tickline {

class SnapshotDecoder;

// Counts run over the client's whole life; for a rate, subtract an earlier copy. Bytes are whole
// UDP payloads.
struct ClientStats {
    // Smoothed, and with the wait for the caller's next poll. A spectator's is its handshake's.
    Duration round_trip{};
    float loss = 0;         // The share of the server's recent datagrams that never came, 0 to 1.
    Duration input_lead{};  // How long before the last possible moment an input falls due.
    Duration interpolation_delay{};

    std::uint64_t datagrams_sent = 0;
    std::uint64_t datagrams_received = 0;
    std::uint64_t bytes_sent = 0;
    std::uint64_t bytes_received = 0;

    std::uint64_t snapshots = 0;       // Ticks decoded.
    std::uint64_t snapshot_bytes = 0;  // Of the datagrams that carried snapshots.
    std::uint64_t mismatches = 0;      // Snapshots that failed their checksum.
    std::uint64_t malformed = 0;       // Authentic messages that made no sense.
    Duration max_gap{};                // The longest wait between two snapshots.

    // As reported by the snapshots that arrived, each for its own tick.
    std::uint64_t inputs_on_time = 0;
    std::uint64_t inputs_late = 0;
    std::uint64_t corrections = 0;  // Times that the server's exact view refuted the prediction.
    std::uint64_t resumes = 0;      // Moves to another server included.
};

struct SnapshotSample {
    Tick tick = 0;
    std::size_t bytes = 0;
    Duration gap{};  // Since the snapshot before, across resumes too. Zero for the very first.
    const SnapshotDecoder* decoder = nullptr;  // Holds the snapshot, during the call.
};

// See wire::ArtPart. It is valid during the call.
struct ArtPart {
    std::string_view file;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    std::span<const std::uint8_t> bytes = {};
};

// Single samples for histograms, and art. Called from inside Client::receive().
class ClientObserver {
public:
    virtual void on_snapshot(const SnapshotSample& /*sample*/) {}
    // Once per input: from when it fell due to the first snapshot that includes it.
    virtual void on_input_latency(Duration /*latency*/) {}
    virtual void on_art(const ArtPart& /*part*/) {}

protected:
    ~ClientObserver() = default;
};

}  // namespace tickline
