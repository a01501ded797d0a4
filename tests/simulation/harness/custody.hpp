#pragma once

#include <limits>

#include "tests/simulation/harness/oracle.hpp"

namespace tickline::simulation {

// Follows each room from server to server and from one run of a server to the next. It throws a
// Violation if a room is stepped in two places, or goes on from any state but the one it had.
class Custody {
public:
    static constexpr Tick any_loss = std::numeric_limits<Tick>::max();
    static constexpr Tick takeover_loss = 6;  // 100 ms.

    // An event for the feed.
    struct Fact {
        Tick true_from = 0;
        bool undone = false;  // The room has gone on without it.
    };
    struct Trail {
        std::string name;
        std::string server;
        std::uint64_t run = 0;
        Tick arrived = 0;  // On that server.
        Tick newest = 0;
        Tick excused = 0;
        std::optional<Tick> told;
        bool closed = false;
        std::map<Tick, std::uint64_t> hashes;
        std::map<std::string, Fact> facts;  // By feed_id().

        // The rest is for a cluster.
        std::string holder;    // The server that etcd names.
        bool yielded = false;  // To that one, by a holder that had kept its lease.
        bool guarded = false;  // Nothing keeps its standby from following it.
        Tick guarded_to = 0;
        Tick milestone = 0;  // The newest step that has had to wait for the standby.
        // While such a step may still wait: its batch may keep all after this from the journal.
        std::optional<Tick> relayed_to;
    };

    // Stands before the room's two journals on that server.
    std::unique_ptr<RoomJournal> open(const std::string& server, const RoomImage& image,
                                      std::unique_ptr<RoomJournal> recorder,
                                      std::unique_ptr<RoomJournal> oracle);
    // The server has stopped, and may bring its rooms back this many ticks earlier.
    void excuse(const std::string& server, Tick ticks);
    // Someone has heard of this event, so the room may never go on from before it.
    void told(std::uint64_t room_id, const std::string& event_id, Tick tick);
    // A RoomService takes what is thrown at it for the fault of one room, so it is kept for this
    // call.
    void check() const;

    std::map<std::uint64_t, Trail> trails;  // By room id.
    std::uint64_t moves = 0;
    std::uint64_t recoveries = 0;
    std::uint64_t takeovers = 0;
    std::uint64_t guarded_takeovers = 0;  // Of those, the ones held to `takeover_loss`.

private:
    class Run;

    void check_going_on(Trail& trail, const std::string& server, const RoomImage& image);
    void require(bool promise, std::string_view breach);

    std::map<std::string, const Trail*> newest_named_;
    std::string breach_;
};

}  // namespace tickline::simulation
