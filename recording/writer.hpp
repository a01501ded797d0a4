#pragma once

#include "recording/records.hpp"
#include "tickline/detail/simulation.hpp"

namespace tickline {

RecordingHeader header_for(const GameType& game);

// Lays out one recording's records in `out`. It is a small value: a caller whose write has failed
// goes back to a copy from before.
class RecordingWriter {
public:
    // Starts the file in `out`. A level and a checkpoint have to follow.
    void start(ChunkEncoder& out, Tick tick, const RecordingHeader& header,
               const FileFormat& format = recording_format);
    // For the checkpoints from here on. A level that is already the current one costs nothing.
    void level(ChunkEncoder& out, const std::string& name, const std::string& text);
    // Whoever encodes the ticks has to restart with it.
    void checkpoint(ChunkEncoder& out, Tick tick, Checkpoint checkpoint);
    // `encoded` comes from a TickEncoder, and leads up to `last`.
    void ticks(ChunkEncoder& out, Tick last, Bytes encoded);
    void join(ChunkEncoder& out, const RecordedPlayer& player) const;
    void end(ChunkEncoder& out, RecordingEnd reason) const;

    [[nodiscard]] Tick tick() const { return tick_; }

private:
    void add(ChunkEncoder& out, RecordKind kind, Bytes payload) const;

    Tick tick_ = 0;
    std::uint32_t checkpoint_offset_ = 0;
    std::uint32_t level_offset_ = 0;
    std::uint64_t level_hash_ = 0;
};

}  // namespace tickline
