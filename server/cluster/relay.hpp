#pragma once

#include <deque>

#include "server/journal/intake.hpp"

namespace tickline {

// Stands between one room and the journal's writer. Plain play passes at once, but a join, a leave
// or a result waits, with all that follows it, until the standby has it. So the journal can never
// tell what a takeover would undo, and a holder that has been replaced can tell nothing.
class Relay {
public:
    Relay(std::shared_ptr<RoomBuffer> room, JournalIntake& from, JournalIntake& to);

    // The whole steps that the room has taken since the last call, or null.
    const Batch* collect();
    // Passes on what may go, given that the standby has the batches up to this number.
    void release(std::uint64_t confirmed);
    // Drops what waits and all that follows, and ends the recording in that way.
    void abandon(RoomEnd end);

    [[nodiscard]] std::uint64_t newest() const { return newest_; }
    [[nodiscard]] bool urgent() { return room_->urgent.exchange(false); }
    [[nodiscard]] bool has_written() const { return written_ != nullptr; }
    [[nodiscard]] bool finished() const { return room_has_ended_ && waiting_.empty(); }

private:
    bool pass_on(const Batch& batch);

    std::shared_ptr<RoomBuffer> room_;
    std::shared_ptr<RoomBuffer> written_;  // Null until the writer has been given it.
    JournalIntake& from_;
    JournalIntake& to_;
    Batch unfinished_;
    std::deque<Batch> waiting_;  // The last has the number newest_.
    std::uint64_t newest_ = 0;
    bool room_has_ended_ = false;
    bool passed_last_ = false;
    bool abandoned_ = false;
};

}  // namespace tickline
