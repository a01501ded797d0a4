#pragma once

#include "base/cli/command.hpp"
#include "server/cluster/records.hpp"
#include "server/etcd/etcd_client.hpp"
#include "server/serve/configuration.hpp"

namespace tickline {

// The flags of a cluster's member. docs/cluster.md describes each.
class ClusterSettings {
public:
    std::vector<Option> options();
    void configure(Configuration& config);  // Throws a UsageError.

    [[nodiscard]] bool given() const { return !urls_.empty(); }
    [[nodiscard]] const EtcdOptions& etcd() const { return etcd_; }
    // Where members and players reach this server, with a host filled in wherever it listens on
    // every address.
    [[nodiscard]] static MemberRecord addresses(const Configuration& config, Redirect self,
                                                const Address& udp, const Address& tcp);

private:
    std::string urls_;
    std::string address_;
    std::string ca_file_;
    std::string certificate_file_;
    std::string key_file_;
    EtcdOptions etcd_;
};

}  // namespace tickline
