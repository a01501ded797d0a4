#pragma once

// A cluster's bans, in etcd:
//
//     bans                 the list's name, and a serial that is new with each change
//     bans/subject/ID.     one ban, as in bans.json
//     bans/address/IP.
//
// A member enforces and stores its copy, so bans hold while etcd is down. A copy only ever follows
// etcd, which is why a member that was away cannot bring back a ban that has been lifted. What it
// adds to the list are the bans that it made alone, and its copy of a list that etcd has lost.

#include <map>

#include "server/admin/ban_list.hpp"
#include "server/cluster/cluster.hpp"

namespace tickline {

// Any thread may use it. All three wait for etcd, and throw if it does not answer.
class SharedBans {
public:
    SharedBans(Cluster& cluster, BanList& copy) : cluster_(cluster), copy_(copy) {}

    void refresh();  // One small read, unless something has changed.
    Ban add(Ban ban);
    bool lift(Ban ban);

private:
    using Changes = std::vector<RegistryRequest::Entry>;

    void catch_up();
    void contribute();
    void change(const std::function<Changes()>& decide);
    RegistryReply call(RegistryRequest request);
    void take(const RegistryReply& reply);
    void store();

    Cluster& cluster_;
    BanList& copy_;
    std::mutex mutex_;
    // As etcd had them last.
    std::optional<std::string> head_;
    std::string list_name_;
    std::map<std::string, Ban> bans_;
    bool stored_ = false;
};

}  // namespace tickline
