#pragma once

#include <optional>

#include "recording/records.hpp"
#include "recording/ticks.hpp"

namespace tickline {

// Walks through a recording without knowing its game, in memory that does not depend on the file's
// length. It checks the records against each other and throws RecordingError.
class RecordingReader {
public:
    enum class Item : std::uint8_t { checkpoint, tick, join, end };

    explicit RecordingReader(const ByteSource& source);

    // Each accessor below describes the newest item of its kind. The first item is a checkpoint.
    Item next();
    // The next item will be the last checkpoint up to `tick`, or else the recording's first.
    void rewind_to(Tick tick);

    [[nodiscard]] const RecordingHeader& header() const { return header_; }
    [[nodiscard]] std::uint32_t version() const { return chunks_.version(); }
    [[nodiscard]] Tick tick() const { return tick_; }
    [[nodiscard]] const Checkpoint& checkpoint() const { return checkpoint_; }
    [[nodiscard]] const LevelRecord& level() const { return level_; }
    [[nodiscard]] const TickDecoder& decoded() const { return decoder_; }
    [[nodiscard]] const RecordedPlayer& joiner() const { return joiner_; }
    // Those in the world, by ascending slot.
    [[nodiscard]] const std::vector<RecordedPlayer>& players() const { return players_; }

    // Known at the end. There is no reason if the writer was interrupted or is still at work.
    [[nodiscard]] std::optional<RecordingEnd> end_reason() const { return end_reason_; }
    [[nodiscard]] std::uint64_t torn_bytes() const { return chunks_.torn_bytes(); }

private:
    std::optional<Item> take(const Chunk& chunk);
    void read_checkpoint(const Chunk& chunk);
    void read_tick();
    void follow_presence();

    ChunkReader chunks_;
    RecordingHeader header_;
    TickDecoder decoder_;
    Unpacker ticks_;  // What is left of the current chunk.
    std::uint32_t offset_ = 0;
    bool started_ = false;
    Tick tick_ = 0;
    Checkpoint checkpoint_;
    LevelRecord level_;
    std::uint32_t level_offset_ = 0;
    RecordedPlayer joiner_;
    std::vector<RecordedPlayer> announced_;  // By slot: who is about to join there.
    std::vector<RecordedPlayer> players_;
    std::optional<RecordingEnd> end_reason_;
};

}  // namespace tickline
