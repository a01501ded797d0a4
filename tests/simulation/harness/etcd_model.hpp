#pragma once

#include "server/cluster/registry.hpp"
#include "tests/simulation/harness/match.hpp"

namespace tickline::simulation {

// What befalls one member's requests.
struct EtcdPath {
    Time requests_cut_until;  // Some of them get through afterwards.
    Time answers_cut_until;
    Time flaky_until;  // Either may be lost, or take seconds.

    [[nodiscard]] Time troubled_until() const {
        return std::max({requests_cut_until, answers_cut_until, flaky_until});
    }
};

// etcd as EtcdClient shows it: each request takes effect at one moment or never, and that may be
// long after its error.
class EtcdModel {
public:
    using Done = std::function<void(const RegistryReply& reply)>;

    explicit EtcdModel(Match& match);

    void send(RegistryRequest request, const EtcdPath& path, Done done);
    // No lease ends meanwhile, and afterwards each has its whole time again.
    void go_down(Duration length);
    void lose_data();

    [[nodiscard]] bool has(const std::string& key) const { return keys_.contains(key); }
    [[nodiscard]] Time down_until() const { return down_until_; }

    // After each that a transaction has made.
    std::function<void(const RegistryRequest::Entry& change)> on_change;

private:
    struct Value {
        std::string text;
        LeaseId lease = 0;
    };
    struct Lease {
        std::chrono::seconds ttl;
        Time renewed;
    };

    RegistryReply apply(const RegistryRequest& request);
    RegistryReply transact(const RegistryRequest& request);
    [[nodiscard]] bool has_run_out(const Lease& lease) const;
    void revoke(LeaseId lease);
    void sweep();
    [[nodiscard]] Duration way(bool flaky);

    Match& match_;
    std::map<std::string, Value> keys_;
    std::map<LeaseId, Lease> leases_;
    LeaseId newest_lease_ = 0;
    Time down_until_;
};

}  // namespace tickline::simulation
