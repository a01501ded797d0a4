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
// cannot be reached throws std::runtime_error, and leaves this server as it was.
DrainOutcome drain_to(const Api& api, const std::string& target);

}  // namespace tickline
