#pragma once

#include <limits>

#include "tests/simulation/harness/oracle.hpp"

namespace tickline::simulation {

// Follows each room from server to server and from one run of a server to the next. It throws a
// Violation if a room is stepped in two places, or goes on from any state but the one it had.
class Custody {
public:
    static constexpr Tick any_loss = std::numeric_limits<Tick>::max();

    // Stands before the room's two journals on that server.
    std::unique_ptr<RoomJournal> open(const std::string& server, const RoomImage& image,
                                      std::unique_ptr<RoomJournal> recorder,
                                      std::unique_ptr<RoomJournal> oracle);
    // The server has stopped, and may bring its rooms back this many ticks earlier.
    void excuse(const std::string& server, Tick ticks);
    // Someone has heard of this tick from the feed, so the room may never go on from before it.
    void told(std::uint64_t room_id, Tick tick);
    // A RoomService takes what is thrown at it for the fault of one room, so it is kept for this
    // call.
    void check() const;

    std::uint64_t moves = 0;
    std::uint64_t recoveries = 0;

private:
    class Run;
    struct Trail {
        std::string server;
        std::uint64_t run = 0;
        Tick arrived = 0;  // On that server.
        Tick newest = 0;
        Tick excused = 0;
        Tick told = 0;
        std::map<Tick, std::uint64_t> hashes;
    };

    void require(bool promise, const std::string& breach);

    std::map<std::uint64_t, Trail> trails_;  // By room id.
    std::string breach_;
};

}  // namespace tickline::simulation
