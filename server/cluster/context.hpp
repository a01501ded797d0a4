#pragma once

#include "server/cluster/records.hpp"
#include "server/move/environment.hpp"

namespace tickline {

// What a member reaches besides streams, rooms and the journal. No call here calls back before it
// has returned.
class ClusterEnvironment {
public:
    using OnReply = std::function<void(const RegistryReply& reply, Time now)>;
    using OnAnswer = std::function<void(const std::string& error, const std::string& answer)>;

    virtual void ask_registry(RegistryRequest request, OnReply then) = 0;
    // The counts of rooms, clients and threads, how busy and full, and whether it is draining.
    virtual MemberLoad load() = 0;
    // Puts the cluster's name in the data folder, safe from a power cut, or throws.
    virtual void remember_cluster(const std::string& name) = 0;
    virtual void answer(const std::string& topic, std::string question, OnAnswer then) = 0;
    virtual void inform(const std::string& text) = 0;

protected:
    ~ClusterEnvironment() = default;
};

// The times that keep a room from running twice. Each side measures on its own clock, so each pair
// leaves room for clocks that differ by a tenth.
inline constexpr std::chrono::seconds lease_time{2};  // The shortest that etcd grants.
inline constexpr int lease_percent_relied_on = 90;
// A holder relies on its standby's confirmation for this long from asking for it,
inline constexpr std::chrono::milliseconds word_relied_on{900};
// and the standby takes nothing over for this long from giving it.
inline constexpr std::chrono::milliseconds word_kept{1100};

// With a tick's length, this is the most play that a takeover loses.
inline constexpr std::chrono::milliseconds replication_interval{50};

// What the parts of a member share.
struct ClusterContext {
    MoveEnvironment& environment;
    ClusterEnvironment& outside;
    Games games;
    MoveCredentials credentials;
    Entropy entropy;
    MemberRecord self;       // Without a lease.
    JournalIntake& batches;  // What the rooms have for their journal.
    JournalIntake& writer;   // Where their batches go from there.
    const Feed& feed;
    ClusterStats& stats;
    MemberId id = self.id();
    bool ready = false;  // It knows which of its folder's rooms are still its own.
    bool stopping = false;
};

inline void ignore_outcome(const std::string& /*error*/, Time /*now*/) {}

}  // namespace tickline
