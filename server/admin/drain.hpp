#pragma once

#include "server/admin/api.hpp"

namespace tickline {

struct DrainOutcome {
    struct Failure {
        std::string room;
        std::string error;
    };

    std::vector<std::string> moved;
    std::vector<Failure> failed;  // These rooms run on here.
};

// Sends joins for new rooms to `target` and moves every room there, waiting for each. A target that
// cannot be reached throws std::runtime_error, and leaves this server as it was. In a cluster the
// target is a member, and the cluster goes on placing new rooms.
DrainOutcome drain_to(const Api& api, const std::string& target);

// In a cluster: drains this member with no deadline, and moves its rooms to the least loaded of the
// others. While none of them is serving, every room fails at once.
DrainOutcome spread_rooms(const Api& api);

// To `target`, which in a cluster may be empty for the least loaded member. Throws as drain_to().
Redirect move_room_to(const Api& api, const std::string& room, const std::string& target);

}  // namespace tickline
