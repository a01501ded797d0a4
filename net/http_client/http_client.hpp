#pragma once

// One blocking HTTP/1.1 request, without TLS.

#include <chrono>
#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

namespace tickline {

inline constexpr std::size_t max_http_reply_bytes = std::size_t{64} << 20;

struct HttpUrl {
    std::string host;  // Without the brackets of an IPv6 address.
    std::string port;
    std::string target;  // The path and query; "/" at least.

    bool operator==(const HttpUrl&) const = default;
};

// Reads [http://]HOST[:PORT][/PATH]. Throws std::invalid_argument with the cause.
HttpUrl parse_http_url(std::string_view url);

struct HttpCall {
    std::string method = "GET";
    std::string url;
    std::string bearer_token = {};
    std::string body = {};  // Sent as JSON.
    // For everything after the host name's look-up, which has the system's own time-out.
    std::chrono::milliseconds timeout{5000};
    std::stop_token stop = {};  // Ends the call early, as if its time had run out.
    // For a stream: takes each line of the body as it arrives, which leaves it out of the reply.
    // A stream is awaited with no time-out, and the limit on bytes is for each line.
    std::function<void(std::string_view)> on_line = {};
};

struct HttpReply {
    int status = 0;
    std::string body;
};

// Any status is a reply. No reply throws std::runtime_error, with a sentence that names the server.
HttpReply http_call(const HttpCall& call);

}  // namespace tickline
