#pragma once

#include "protocol/tick_time.hpp"
#include "server/journal/housekeeper.hpp"
#include "server/journal/part_writer.hpp"
#include "server/journal/recovery.hpp"
#include "server/journal/room_buffer.hpp"

namespace tickline {

// What the recorders of one data folder share.
struct RecorderContext {
    PartBuffers buffers;
    Housekeeper& housekeeper;
    WarningSink warn;
    ExistingLedgers existing = {};
    std::uint64_t part_bytes = 0;  // A part that grows past either of these is ended.
    Tick part_ticks = 0;
    Time next_complaint = Time::min();
    std::size_t rooms_behind = 0;  // Suspended with play that the disk has not taken.

    std::string new_stem(const std::string& room);
    // Counts a failed write, and logs one a minute at most.
    void complain(const std::exception& error, Time now);
};

// Writes one room's batches into a series of parts, on the writer's thread.
class RoomRecorder {
public:
    RoomRecorder(RecorderContext& context, std::shared_ptr<RoomBuffer> buffer);
    RoomRecorder(const RoomRecorder&) = delete;
    RoomRecorder& operator=(const RoomRecorder&) = delete;

    // Writes what the room has ready. False if the room was busy, so that nothing could be taken.
    bool write(Time now);
    void request_sync();
    void check_files(Time now);
    bool take_urgency() { return buffer_->urgent.exchange(false); }
    // Durably, or it throws and the room is still this server's.
    void hand_over(const Redirect& redirect, const std::string& note, Time now);

    [[nodiscard]] std::uint64_t room_id() const { return buffer_->room_id; }
    [[nodiscard]] bool finished() const { return finished_; }
    [[nodiscard]] bool in_gap() const { return in_gap_; }

private:
    void write_entries(const Batch& batch, Time now);
    void write_entry(const Batch::Entry& entry, Bytes bytes);
    void write_image(const RoomImage& image, CheckpointCause cause);
    void split(const RoomImage& image, Time now);
    void start_part(const RoomImage& image);
    void claim_existing_ledgers();
    void note_events(const std::vector<RoomEvent>& events, Tick true_from);
    void commit(std::vector<std::string> sync, Time now);
    void finish(RoomEnd end, Time now);
    void close(RoomEnd end, Time now);
    void forget_unwelcomed();
    void attempt(Time now, auto step);
    [[nodiscard]] bool part_is_full() const;

    RecorderContext& context_;
    std::shared_ptr<RoomBuffer> buffer_;
    std::string room_;
    EventBacklog backlog_;
    std::uint64_t events_noted_ = 0;
    std::uint64_t events_recovered_ = 0;
    std::uint64_t events_committed_ = 0;
    bool wants_commit_ = false;
    std::unique_ptr<PartWriter> part_;
    std::vector<std::string> superseded_;  // Ledgers that stand in until part_ has been synced.
    bool in_gap_ = false;                  // A write has failed, and only an image can follow.
    bool finished_ = false;
    Time next_image_request_ = Time::min();
};

}  // namespace tickline
