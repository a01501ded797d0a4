#pragma once

#include <deque>
#include <list>
#include <mutex>

#include "server/journal/intake.hpp"
#include "server/journal/room_recorder.hpp"

namespace tickline {

// With a tick's length and the time to write, this keeps what kill -9 loses under 250 ms.
inline constexpr Duration write_interval = std::chrono::milliseconds{160};
inline constexpr Duration sync_interval = std::chrono::seconds{5};

// Carries what rooms have done from the intake to the disk. It has no thread and reads no clock:
// a server runs it on a thread of its own, and a simulation in its loop.
class JournalWriter {
public:
    // Called within run(). The text is empty if the step is on the disk, safe from a power cut.
    using Done = std::function<void(const std::string& error)>;

    JournalWriter(Disk& disk, Housekeeper& housekeeper, Retention retention, JournalStats& stats,
                  WarningSink warn, std::function<void()> wake);

    // Once, before anything else.
    Recovered recover(const Games& games);
    JournalIntake& intake() { return intake_; }
    [[nodiscard]] const JournalHealth& health() const { return health_; }

    // Does what is due, and returns when to come again unless woken: `never` without rooms.
    Time run(Time now);
    // Writes all that is waiting. The rooms' threads have to be at rest. Returns how many suspended
    // rooms the disk has not taken to their last tick.
    std::size_t drain(Time now);

    // Any thread may call the rest, though never within a tick.

    // The age of the oldest play that may not have been written yet.
    [[nodiscard]] Duration lag(Time now) const;
    // Logs a slow disk even while run() is stuck on it. Returns when to look again.
    Time watch(Time now);

    // The steps of a move, carried out in the order asked. `note` is the caller's own, and comes
    // back from recovery.
    //
    // On the source, for a room that has been paused: from success on, recovery gives the redirect
    // instead of the room. After an error the room is still this server's.
    void hand_over(std::uint64_t room_id, Redirect redirect, std::string note, Done done);
    // Undoes what hand_over has left, once the room has closed elsewhere.
    void forget(std::string room, Done done);
    // On the target: recovery gives the room as staged until one of the next two is called.
    // `untold` goes to the feed once the room runs.
    void stage(RoomImage image, std::string note, std::vector<RoomEvent> untold, Done done);
    // The room is this server's. Adopt it once `done` is called, even with an error.
    void commit(std::uint64_t room_id, Done done);
    void abort(std::uint64_t room_id, Done done);

    // For a cluster. Removes the ledgers of a recovered or committed room that is not to run here.
    void discard(std::string room, std::uint64_t room_id, Done done);
    // Adds events to the feed, and entries of other feeds. `done` is called on any thread.
    void tell(std::vector<RoomEvent> events, std::vector<Feed::Entry> copies, Done done);

private:
    struct Request {
        std::function<bool(Time now)> step;  // False to be tried again.
        Done done;
    };

    void admit_arrivals();
    void write_all(Time now);
    void write_urgent(Time now);
    void probe_disk(Time now);
    void note_slowness(Time now);
    void enqueue(Request request);
    bool serve_request(Time now);
    void remove_ledgers(const std::string& room);
    void discard_staged(std::uint64_t room_id);
    RoomRecorder* find_recorder(std::uint64_t room_id);

    std::function<void()> wake_;
    Retention retention_;
    JournalHealth& health_;
    JournalIntake intake_;
    RecorderContext context_;
    std::list<RoomRecorder>
        recorders_;  // Oldest first, so a room ends before its name's next room starts.
    Time next_write_ = Time::min();
    Time next_sync_ = Time::min();
    std::uint64_t bytes_noted_ = 0;
    std::atomic<Time> next_slow_warning_{Time::min()};
    Time next_probe_ = Time::min();

    std::mutex mutex_;  // Never held during I/O.
    std::deque<Request> requests_;
};

}  // namespace tickline
