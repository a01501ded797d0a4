#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "protocol/address.hpp"

namespace tickline {

struct HttpRequest {
    std::string method;
    std::string target;  // The path and query, as sent.
    std::string authorization = {};
    std::string body = {};
    Address peer = {};
    // By name in lower case. The values of a repeated name are joined by commas.
    std::map<std::string, std::string> headers = {};

    // Empty if there is none.
    [[nodiscard]] std::string header(const std::string& name) const {
        const auto found = headers.find(name);
        return found != headers.end() ? found->second : "";
    }
};

struct HttpResponse {
    unsigned status = 200;
    std::string body;
    std::string content_type = "application/json";
    std::map<std::string, std::string> headers = {};
    // If set, nothing is sent, and this is given the connection's descriptor to keep.
    std::function<void(int socket)> take_over = {};
};

// A request's target, taken apart and with its percent escapes undone.
struct HttpTarget {
    explicit HttpTarget(std::string_view target);

    std::vector<std::string> segments;
    std::map<std::string, std::string> query;
};

// Makes any text one segment of a path.
std::string percent_encode(const std::string& text);

}  // namespace tickline
