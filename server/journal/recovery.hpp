#pragma once

#include <map>

#include "server/journal/housekeeper.hpp"
#include "server/rooms/room_image.hpp"
#include "tickline/games.hpp"

namespace tickline {

// A room that has crashed the server this often is set aside.
inline constexpr int max_crashes_per_room = 2;

struct MovedRoom {
    RoomSpec spec;
    Redirect redirect;
    std::string note;
};

struct StagedRoom {
    RoomImage image;
    std::string note;
};

struct Recovered {
    std::vector<RoomImage> rooms;    // For RoomService::adopt.
    std::vector<MovedRoom> moved;    // Handed over: joins and resumes are to be redirected.
    std::vector<StagedRoom> staged;  // On their way here: each awaits commit or abort.
    std::map<std::uint64_t, std::vector<RoomEvent>> untold;  // As in ExistingLedgers.
    // The last events of a cluster's rooms that were set aside, by room id. They are not told yet,
    // since the room may have gone on elsewhere.
    std::map<std::uint64_t, std::vector<RoomEvent>> last_events;
    std::vector<std::uint64_t> crashing;  // The ids of those that are set aside for that.
    std::size_t set_aside = 0;
    std::size_t left_intact = 0;  // They need another program, or could not be read just now.
};

// What a writer has to know of the ledgers that are already there.
struct ExistingLedgers {
    struct Staged {
        std::string room;
        std::string stem;
    };

    std::uint64_t next_serial = 1;
    // By room name, oldest first: the ledgers that a new part of that name supersedes.
    std::map<std::string, std::vector<std::string>> ledgers;
    std::map<std::uint64_t, Staged> staged;  // By room id.
    // By room id too: events of a recovered room that the feed may lack.
    std::map<std::uint64_t, std::vector<RoomEvent>> untold;
    // The recording that a room has arrived in. It has no ticks, and the next one starts alike.
    std::map<std::uint64_t, std::string> unplayed;
    std::vector<Commit> unfinished;  // Of rooms that have closed or moved, oldest first.
};

// Brings each room up to the last tick on the disk. A room that cannot be recovered is named in a
// warning and costs no other. No recording is changed, so a crash in here loses nothing.
Recovered recover_rooms(Disk& disk, Feed& feed, const Games& games, const WarningSink& warn,
                        ExistingLedgers& existing);

}  // namespace tickline
