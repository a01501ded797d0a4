#pragma once

#include "server/journal/room_buffer.hpp"
#include "tickline/games.hpp"

namespace tickline {

// A room as its batches describe it: the newest checkpoint, and the steps since. A standby takes
// the room over from one, and a holder starts each new standby off with its own.
class RoomCopy {
public:
    void apply(const Batch& batch);
    // Makes an empty copy equal to this one.
    [[nodiscard]] Batch as_batch() const;
    // Steps to the newest tick. Throws if the game fails, or does not get where the holder was.
    [[nodiscard]] RoomImage replay() const;

    [[nodiscard]] bool empty() const { return !base_; }
    [[nodiscard]] bool closed() const { return closed_; }

    // Oldest first: those that the room's next holder may have to tell.
    std::vector<RoomEvent> events;

private:
    void move_base(Tick tick, Bytes packed_checkpoint);

    std::shared_ptr<const RoomImage> base_;
    Batch since_;
    bool closed_ = false;
};

std::vector<std::uint8_t> pack_batch(const Batch& batch);
// Throws std::runtime_error with the reason, also for a room that this program cannot run.
Batch unpack_batch(Bytes packed, const Games& games);

}  // namespace tickline
