#pragma once

// Requests and replies as etcd's v3 JSON gateway spells them. No I/O.

#include <stdexcept>

#include "net/http_client/http_client.hpp"
#include "server/cluster/registry.hpp"

namespace tickline::etcd {

struct GatewayCall {
    std::string path;
    std::string body;
};

// A reply that is not the answer.
struct GatewayError : std::runtime_error {
    enum class Kind : std::uint8_t {
        refused,      // Every node would say the same.
        needs_token,  // It was not carried out.
        no_leader,    // Nor was this, but another node may do it.
        unavailable,  // It may have been carried out.
    };
    GatewayError(Kind what_kind, const std::string& cause)
        : std::runtime_error(cause), kind(what_kind) {}

    Kind kind;
};

GatewayCall encode_request(const RegistryRequest& request, const std::string& prefix);
RegistryReply decode_reply(const RegistryRequest& request, const std::string& prefix,
                           const HttpReply& reply);

GatewayCall encode_login(const std::string& user, const std::string& password);
std::string decode_token(const HttpReply& reply);  // Empty if etcd asks for none.

}  // namespace tickline::etcd
