#pragma once

#include <deque>

#include "recording/writer.hpp"
#include "server/journal/disk.hpp"
#include "server/journal/layout.hpp"
#include "server/journal/ledger.hpp"
#include "server/journal/settings.hpp"

namespace tickline {

// What all parts share, one at a time, on the writer's thread.
struct PartBuffers {
    Disk& disk;
    JournalStats& stats;
    ChunkEncoder recording = {};
    ChunkEncoder ledger = {};
};

// What a room's newest ledger has to say of its events. Each new part starts with all of it.
struct EventBacklog {
    std::deque<LedgerEvent> untold;
    LedgerMark mark;
};

// One recording and its ledger, being written. Records are gathered on the shared buffers between
// begin() and flush(). If a flush throws, the next one goes on from the one before it.
class PartWriter {
public:
    // Makes both files, or throws and leaves neither. `backlog` has to outlive it. `note` is a
    // staged room's.
    PartWriter(PartBuffers& buffers, std::string stem, LedgerState state, const RoomImage& image,
               const EventBacklog& backlog, const std::string& note = {});

    void begin();
    void add_image(const RoomImage& image, CheckpointCause cause);
    void add_checkpoint(Tick tick, Checkpoint checkpoint);
    void add_ticks(Tick last, Bytes encoded);
    void add_seat(const Seat& seat);
    void add_redirect(const std::string& note, const Redirect& redirect);
    void add_end(RecordingEnd reason);
    void flush();

    void change_state(LedgerState state);

    [[nodiscard]] const std::string& stem() const { return stem_; }
    [[nodiscard]] const GameType& game() const { return game_; }
    [[nodiscard]] LedgerState state() const { return state_; }
    [[nodiscard]] std::string ledger() const { return ledger_path(stem_, state_); }
    [[nodiscard]] Tick tick() const { return writer_.tick(); }
    // Both leave out what the part started with.
    [[nodiscard]] Tick ticks() const { return tick() - first_tick_; }
    [[nodiscard]] std::uint64_t growth() const { return size_ + ledger_size_ - first_size_; }
    // What has to be synced for the part to outlast a power cut, given that the first list has
    // been.
    [[nodiscard]] std::vector<std::string> paths_to_commit();
    // The same, less a ledger that has not changed since the last of either list.
    [[nodiscard]] std::vector<std::string> paths_to_sync();
    [[nodiscard]] bool files_exist() const;

private:
    void append(File& file, const ChunkEncoder& chunks) const;

    PartBuffers& buffers_;
    const EventBacklog& backlog_;
    const GameType& game_;
    std::string stem_;
    LedgerState state_;
    std::unique_ptr<File> file_;
    RecordingWriter writer_;
    RecordingWriter flushed_;
    std::uint32_t size_ = 0;
    std::uint32_t ledger_size_ = 0;
    Tick first_tick_;
    std::uint64_t first_size_ = 0;
    std::uint64_t events_written_ = 0;
    Tick marked_ = -1;
    bool torn_ = false;
    bool ledger_synced_ = false;
    bool folders_synced_ = false;
};

}  // namespace tickline
