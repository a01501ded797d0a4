#pragma once

#include <functional>
#include <future>
#include <vector>

#include "server/cluster/registry.hpp"
#include "server/cluster/status.hpp"
#include "server/rooms/whereabouts.hpp"

namespace tickline {

// A server's cluster, for the threads that may wait: those of the HTTP API, the lobby and Agones.
// Failures are std::runtime_error, with a sentence for the operator.
class Cluster {
public:
    // Runs on one of a few threads of its own, and may wait. What it throws reaches the asker.
    using Answerer = std::function<std::string(const std::string& question)>;

    [[nodiscard]] virtual std::vector<MemberInfo> members() = 0;  // By id, with this one.
    [[nodiscard]] virtual const ClusterStats& stats() const = 0;
    // Why this member takes no new room for the cluster's sake, or nothing. It never waits.
    [[nodiscard]] virtual std::string trouble() const = 0;

    // With Wish::create, a name that nobody has is given to the least loaded member, which has a
    // few seconds to make the room: there, this returns the grant for RoomOrder.
    virtual Whereabouts find(const std::string& room, Wish wish) = 0;
    // Moves a room of this member to the one at that address, or with none to the least loaded.
    // Several threads may move rooms at once.
    virtual Redirect move(const std::string& room, const std::string& target) = 0;

    // Before the cluster starts.
    virtual void answer(const std::string& topic, Answerer answerer) = 0;
    // The future fails once the link to that other member does. Give it a time limit.
    virtual std::future<std::string> ask(const MemberId& member, const std::string& topic,
                                         std::string question) = 0;
    // For what else the members share. Keys under "members/" and "rooms/" are taken.
    virtual RegistryReply call(RegistryRequest request) = 0;

protected:
    ~Cluster() = default;
};

}  // namespace tickline
