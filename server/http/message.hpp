#pragma once

#include <map>
#include <string>
#include <vector>

namespace tickline {

struct HttpRequest {
    std::string method;
    std::string target;  // The path and query, as sent.
    std::string authorization = {};
    std::string body = {};
};

struct HttpResponse {
    unsigned status = 200;
    std::string body;
    std::string content_type = "application/json";
    std::map<std::string, std::string> headers = {};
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
