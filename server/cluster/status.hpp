#pragma once

// What can be known of a cluster from outside its thread.

#include <string>

#include "base/counter.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

using MemberId = std::string;  // The fingerprint of its key.

// What is to become of a room's name that nobody has.
enum class Wish : std::uint8_t { find, create, create_here };

// What members tell each other a few times a second.
struct MemberLoad {
    enum class State : std::uint8_t { starting, serving, draining, stopping };

    State state = State::starting;
    bool full = false;          // It takes no new room.
    bool disk_failing = false;  // Nor does it stand by for one.
    std::uint32_t rooms = 0;
    std::uint32_t clients = 0;
    std::uint32_t threads = 1;
    std::uint32_t busy_percent = 0;  // Of its threads' time.
    std::uint32_t rooms_without_standby = 0;
    std::uint32_t standing_by = 0;  // For so many rooms of others.

    void fields(auto& visit) {
        visit(state, full, disk_failing, rooms, clients, threads, busy_percent,
              rooms_without_standby, standing_by);
    }
};

struct MemberInfo {
    MemberId id;
    std::string peer_address;  // Where the other members reach it.
    Redirect redirect;         // Where players do.
    bool self = false;
    bool reachable = false;  // If not, `load` is the last that was heard.
    MemberLoad load = {};
};

// The cluster's thread writes these.
struct ClusterStats {
    Counter has_joined;  // These six are levels, the rest are totals.
    Counter has_lease;
    Counter members;  // That can be reached, this one included.
    Counter rooms_without_standby;
    Counter standing_by;
    Counter replication_lag_us;  // The age of the oldest play that a standby has not confirmed.
    Counter takeovers;           // From a member that had gone.
    Counter rooms_moved_in;
    Counter rooms_moved_out;
    Counter stale_rooms;  // Stopped here, because another member had them.
    Counter replicated_bytes;
    Counter registry_reads;
    Counter registry_writes;
    Counter registry_renewals;
    Counter registry_errors;
};

}  // namespace tickline
