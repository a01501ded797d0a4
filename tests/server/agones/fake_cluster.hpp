#pragma once

#include <deque>
#include <map>
#include <vector>

#include "base/time.hpp"
#include "server/agones/sidecar.hpp"

namespace tickline::test {

// One GameServer, with its sidecar's queue and an allocator that follows docker/agones/. No I/O.
class FakeCluster {
public:
    struct Update {
        Time time;
        std::string line;  // As the watch sends it, without the line's end.
    };

    FakeCluster() { publish({}); }

    // The status of the answer. A change is applied `apply_delay` later.
    int take(const agones::Request& request, Time now);
    void advance(Time now);
    bool allocate(Time now);  // False if the selectors do not match.
    void mark_outdated(Time now);

    [[nodiscard]] bool accepting() const {
        return labels_.at("agones.dev/sdk-accepting") == "true";
    }

    // What the autoscaler counts, which looks at no label.
    [[nodiscard]] std::int64_t free_places() const { return capacity - rooms; }
    [[nodiscard]] std::string description() const;  // The answer to GET /gameserver.

    Duration apply_delay{};
    std::string state = "Scheduled";
    std::int64_t rooms = 0;
    std::int64_t capacity = 8;
    int pings = 0;
    int descriptions = 0;
    std::vector<Update> history;

private:
    void apply(const agones::Request& request);
    void publish(Time now);

    std::deque<std::pair<Time, agones::Request>> queue_;
    std::map<std::string, std::string> labels_{{"agones.dev/sdk-accepting", ""}};
    int allocations_ = 0;
};

}  // namespace tickline::test
