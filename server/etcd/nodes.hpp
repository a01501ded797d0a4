#pragma once

#include <atomic>
#include <mutex>

#include "server/etcd/etcd_client.hpp"
#include "server/etcd/gateway.hpp"

namespace tickline::etcd {

// The nodes of one etcd. It stays with a node that answers, and logs in when etcd asks for that.
// Several threads may use it, each with its own HttpClient.
class Nodes {
public:
    struct Outcome {
        RegistryReply reply;
        bool answered = false;  // By a node that works, if only with a refusal.
    };

    explicit Nodes(EtcdOptions options);  // Throws std::invalid_argument.

    [[nodiscard]] TlsFiles tls_files() const;
    // Asks each node at most once, and no further one once a change may have been made.
    Outcome ask(HttpClient& http, const RegistryRequest& request, const std::stop_token& stop);

private:
    RegistryReply ask_node(HttpClient& http, const std::string& url, const RegistryRequest& request,
                           const std::stop_token& stop);
    void log_in(HttpClient& http, const std::string& url, const std::string& refused_token,
                const std::stop_token& stop);
    std::string token();
    void set_token(std::string token);

    EtcdOptions options_;
    GatewayCall login_;
    std::atomic<std::size_t> current_{0};
    std::mutex login_mutex_;  // One at a time: each costs etcd a bcrypt.
    std::mutex token_mutex_;
    std::string token_;
};

}  // namespace tickline::etcd
