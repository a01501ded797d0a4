#pragma once

#include <set>

#include "server/cluster/peers.hpp"

namespace tickline {

// Deletes the records of rooms whose holder and standby were both away at two sweeps in a row.
// Nobody may ever ask for such a name again. The member with the lowest id sweeps.
class Sweeper {
public:
    static constexpr std::chrono::hours interval{1};

    Sweeper(ClusterContext& context, Membership& membership, Peers& peers, Time now)
        : context_(context), membership_(membership), peers_(peers), next_sweep_(now + interval) {}

    Time advance(Time now);

private:
    void sweep(const RegistryReply& reply);

    ClusterContext& context_;
    Membership& membership_;
    Peers& peers_;
    Time next_sweep_;
    std::set<std::string> orphans_;  // Their records' texts.
};

}  // namespace tickline
