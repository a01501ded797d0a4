#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "server/cluster/registry.hpp"

namespace tickline {

struct EtcdOptions {
    std::vector<std::string> urls;
    std::string prefix = "/tickline/";  // Before every key, and not in replies.
    std::string user = {};
    std::string password = {};
    std::filesystem::path ca_file = {};  // Without it, the system's authorities.
    std::filesystem::path certificate_file = {};
    std::filesystem::path key_file = {};
};

// etcd, through its v3 JSON gateway. Any thread may use it.
class EtcdClient {
public:
    using Done = std::function<void(RegistryReply reply)>;

    // Reaches nobody yet. Throws std::invalid_argument for a URL or a file that cannot work.
    explicit EtcdClient(EtcdOptions options);
    ~EtcdClient();  // Ends the requests under way at once, with an error.
    EtcdClient(const EtcdClient&) = delete;
    EtcdClient& operator=(const EtcdClient&) = delete;

    // Calls `done` once, on a thread of its own, or at once if 4,096 requests wait already. Leases
    // never wait behind transactions. A transaction that changes something is sent at most once.
    void send(RegistryRequest request, Done done);

private:
    class Lanes;
    std::unique_ptr<Lanes> lanes_;
};

}  // namespace tickline
