#include "server/serve/cluster_settings.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>

#include "server/serve/announcement.hpp"

namespace tickline {

std::vector<Option> ClusterSettings::options() {
    return {
        {"--cluster", &urls_, "Act as one with the other servers that name this etcd",
         "URL[,URL...]"},
        {"--cluster-address", &address_, "Where the other members reach the port for moves",
         "HOST[:PORT]"},
        {"--cluster-prefix", &etcd_.prefix, "What this cluster's keys in etcd begin with", "TEXT"},
        {"--cluster-user", &etcd_.user, "A user of etcd", "NAME"},
        {"--cluster-password", &etcd_.password, "That user's password", "TEXT"},
        {"--cluster-ca", &ca_file_, "The authority that has signed etcd's certificate", "FILE"},
        {"--cluster-cert", &certificate_file_, "A client certificate for etcd", "FILE"},
        {"--cluster-key", &key_file_, "That certificate's key", "FILE"}};
}

void ClusterSettings::configure(Configuration& config) {
    if (!given()) {
        if (!(address_ + etcd_.user + ca_file_ + certificate_file_).empty()) {
            throw UsageError("the flags --cluster-... need --cluster");
        }
        return;
    }
    if (!config.store.record) {
        throw UsageError("--cluster: a standby is fed by the journal, so leave --no-record out");
    }
    config.clustered = true;
    config.needs_moves = "--cluster";
    boost::split(etcd_.urls, urls_, boost::is_any_of(", \t"));
    std::erase(etcd_.urls, "");
    etcd_.ca_file = ca_file_;
    etcd_.certificate_file = certificate_file_;
    etcd_.key_file = key_file_;
    const char* flag = "--cluster";
    try {
        const EtcdClient checked{etcd_};
        flag = "--cluster-address";
        if (!address_.empty()) config.member_address = parse_host_port(address_, 0);
    } catch (const std::invalid_argument& error) {
        throw UsageError(fmt::format("{}: {}", flag, error.what()));
    }
}

MemberRecord ClusterSettings::addresses(const Configuration& config, Redirect self,
                                        const Address& udp, const Address& tcp) {
    const auto listens_everywhere = [](const Address& bound) {
        return local_view_of(bound).ip != bound.ip;
    };
    HostPort members = config.member_address.value_or(HostPort{});
    if (members.port == 0) members.port = tcp.port;
    if (members.host.empty() && !listens_everywhere(tcp)) members.host = to_string(tcp.ip);
    if (members.host.empty() && config.public_address && !config.public_address_is_for_players) {
        members.host = config.public_address->host;
    }
    if (members.host.empty())
        members.host = to_string(outside_view_of(tcp).value_or(local_view_of(tcp)).ip);

    if (!config.public_address && listens_everywhere(udp)) {
        self.address = to_string(HostPort{members.host, udp.port});
    }
    return {to_string(members), self};
}

}  // namespace tickline
