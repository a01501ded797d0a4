#pragma once

#include <functional>

#include "base/mailbox.hpp"
#include "server/journal/health.hpp"
#include "server/journal/room_buffer.hpp"

namespace tickline {

// A room whose writer is this far behind stops adding, and its recording gets a gap.
inline constexpr Tick max_waiting_ticks = Tick{30} * ticks_per_second;
inline constexpr std::size_t max_waiting_entries = 8192;
// While this many ended rooms wait for the writer, new rooms start their recordings later.
inline constexpr std::size_t max_waiting_ended_rooms = 1024;

// The tick's side of the journal, shared by all RoomServices, and outliving their rooms. It takes
// no lock, does no I/O, and allocates only for an event, a new level, a new file or the end of a
// gap.
class JournalIntake final : public Journal {
public:
    // `wake` is called, on a room's thread, when the writer has something urgent to do.
    JournalIntake(const JournalHealth& health, std::function<void()> wake)
        : health_(health), wake_(std::move(wake)) {}

    std::unique_ptr<RoomJournal> open(const RoomImage& image) override;
    [[nodiscard]] bool failing(Time now) const override { return !health_.trouble(now).empty(); }

    // For whatever fills a buffer: a room, or a cluster's relay.
    bool admit(const std::shared_ptr<RoomBuffer>& buffer);  // False for now if too many wait.
    void hurry(RoomBuffer& buffer);
    void note_end() { ++ended_buffers_; }  // Ahead of each last batch.

    // The rest is for whatever empties them.
    void take_arrivals(auto visit) { arrivals_.take_all(visit); }  // Oldest first.
    void retire_buffer();                                          // Once for each last batch.
    [[nodiscard]] bool idle() const { return buffers_ == 0; }
    bool take_urgency() { return urgent_.exchange(false); }  // Whether any buffer has become so.

private:
    class Room;

    const JournalHealth& health_;
    std::function<void()> wake_;
    std::atomic<bool> urgent_{false};
    Mailbox<std::shared_ptr<RoomBuffer>> arrivals_;
    std::atomic<std::size_t> buffers_{0};
    std::atomic<std::size_t> ended_buffers_{0};
};

}  // namespace tickline
