#include "server/etcd/gateway.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>

namespace tickline::etcd {
namespace {

using nlohmann::json;

GatewayError not_etcd() {
    return {GatewayError::Kind::unavailable, "its answer is not that of etcd's v3 JSON gateway"};
}

std::string to_base64(std::string_view bytes) {
    std::string text(sodium_base64_ENCODED_LEN(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
    sodium_bin2base64(text.data(), text.size(),
                      reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                      sodium_base64_VARIANT_ORIGINAL);
    text.pop_back();
    return text;
}

// The gateway leaves out whatever is empty, zero or false.
std::string bytes_at(const json& object, const char* name) {
    const std::string text = object.value(name, "");
    std::string bytes(text.size(), '\0');
    std::size_t size = 0;
    if (sodium_base642bin(reinterpret_cast<unsigned char*>(bytes.data()), bytes.size(), text.data(),
                          text.size(), nullptr, &size, nullptr,
                          sodium_base64_VARIANT_ORIGINAL) != 0) {
        throw not_etcd();
    }
    bytes.resize(size);
    return bytes;
}

std::int64_t number_at(const json& object, const char* name) {
    const std::string text = object.value(name, "0");
    std::int64_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{}) {
        throw not_etcd();
    }
    return number;
}

json comparison(const std::string& key, const std::optional<std::string>& value) {
    json compare{{"key", to_base64(key)}, {"result", "EQUAL"}};
    compare["target"] = value ? "VALUE" : "CREATE";
    compare[value ? "value" : "create_revision"] = value ? to_base64(*value) : "0";
    return compare;
}

json change(const std::string& key, const std::optional<std::string>& value, LeaseId lease) {
    json operation{{"key", to_base64(key)}};
    if (!value) return {{"request_delete_range", operation}};
    operation["value"] = to_base64(*value);
    operation["lease"] = std::to_string(lease);
    return {{"request_put", operation}};
}

// Not `serializable`, so a transaction of these alone asks a quorum, and adds nothing to the log.
json range(std::string key) {
    json operation{{"key", to_base64(key)}};
    if (key.ends_with('/')) {
        ++key.back();
        operation["range_end"] = to_base64(key);
    }
    return {{"request_range", operation}};
}

json transaction(const RegistryRequest& request, const std::string& prefix) {
    json compare = json::array();
    json success = json::array();
    json failure = json::array();
    for (const auto& [key, value] : request.expect) {
        compare.push_back(comparison(prefix + key, value));
    }
    for (const auto& [key, value] : request.change) {
        success.push_back(change(prefix + key, value, request.lease));
    }
    for (const std::string& key : request.read) {
        success.push_back(range(prefix + key));
        failure.push_back(success.back());
    }
    // With no operation at all, etcd would compare without asking a quorum.
    if (success.empty() && !request.expect.empty()) {
        failure.push_back(range(prefix + request.expect.front().key));
    }
    return {{"compare", compare}, {"success", success}, {"failure", failure}};
}

bool says(std::string_view message, std::string_view words) {
    return message.find(words) != std::string_view::npos;
}

GatewayError::Kind kind_of_error(const std::string& message, int status) {
    using enum GatewayError::Kind;
    if (status == 401 || says(message, "user name is empty") ||
        says(message, "revision of auth store is old") ||
        says(message, "revision in header is old")) {
        return needs_token;
    }
    if (says(message, "etcdserver: no leader")) return no_leader;
    const bool final = status == 400 || status == 403 || says(message, "lease not found");
    return final ? refused : unavailable;
}

// Throws the error that the reply is, if it is one. That of a stream, which a renewal is, is
// nested.
json answer_in(const HttpReply& reply) {
    json body = json::parse(reply.body, nullptr, false);
    std::string message = fmt::format("status {}: {}", reply.status, reply.body.substr(0, 200));
    int status = reply.status;
    if (body.is_object()) {
        if (body.contains("result")) body = json(body["result"]);
        if (status == 200 && body.contains("header")) return body;
        if (body.contains("error") && body["error"].is_object()) body = json(body["error"]);
        message = body.value("message", message).substr(0, 200);
        status = body.value("http_code", status);
    }
    std::ranges::replace_if(message, [](char c) { return c < ' ' || c > '~'; }, ' ');
    message.erase(message.find_last_not_of(' ') + 1);
    throw GatewayError(kind_of_error(message, status), message);
}

std::map<std::string, std::string> keys_found(const json& answer, const std::string& prefix) {
    static const json::json_pointer keys{"/response_range/kvs"};
    std::map<std::string, std::string> found;
    if (!answer.contains("responses")) return found;
    for (const json& response : answer["responses"]) {
        if (!response.contains(keys)) continue;
        for (const json& entry : response[keys]) {
            const std::string key = bytes_at(entry, "key");
            if (!key.starts_with(prefix)) throw not_etcd();
            found[key.substr(prefix.size())] = bytes_at(entry, "value");
        }
    }
    return found;
}

}  // namespace

GatewayCall encode_request(const RegistryRequest& request, const std::string& prefix) {
    const std::string lease = fmt::format(R"({{"ID":"{}"}})", request.lease);
    switch (request.kind) {
        case RegistryRequest::Kind::grant:
            return {"/v3/lease/grant", fmt::format(R"({{"TTL":"{}"}})", request.ttl.count())};
        case RegistryRequest::Kind::renew:
            return {"/v3/lease/keepalive", lease};
        case RegistryRequest::Kind::revoke:
            return {"/v3/lease/revoke", lease};
        case RegistryRequest::Kind::transact:
            break;
    }
    return {"/v3/kv/txn", transaction(request, prefix).dump()};
}

RegistryReply decode_reply(const RegistryRequest& request, const std::string& prefix,
                           const HttpReply& reply) try {
    if (request.kind == RegistryRequest::Kind::revoke && says(reply.body, "lease not found")) {
        return {.applied = true, .lease = request.lease};
    }
    const json answer = answer_in(reply);
    if (request.kind == RegistryRequest::Kind::transact) {
        RegistryReply result{.applied = answer.value("succeeded", false)};
        if (!request.read.empty()) result.found = keys_found(answer, prefix);
        return result;
    }
    const bool granted = request.kind == RegistryRequest::Kind::grant;
    return {.applied = true,
            .lease = granted ? number_at(answer, "ID") : request.lease,
            .ttl = std::chrono::seconds{std::max<std::int64_t>(number_at(answer, "TTL"), 0)}};
} catch (const json::exception&) {
    throw not_etcd();
}

GatewayCall encode_login(const std::string& user, const std::string& password) try {
    return {"/v3/auth/authenticate", json{{"name", user}, {"password", password}}.dump()};
} catch (const json::exception&) {
    throw std::invalid_argument("etcd's user and password must be UTF-8");
}

std::string decode_token(const HttpReply& reply) try {
    if (says(reply.body, "authentication is not enabled")) return {};
    return answer_in(reply).value("token", "");
} catch (const json::exception&) {
    throw not_etcd();
}

}  // namespace tickline::etcd
