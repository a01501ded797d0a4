#pragma once

// Blocking HTTP/1.1 requests. They use no proxy and follow no redirect.

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace tickline {

inline constexpr std::size_t max_http_reply_bytes = std::size_t{64} << 20;

struct HttpUrl {
    std::string host;  // Without the brackets of an IPv6 address.
    std::string port;
    std::string target;  // The path and query; "/" at least.
    bool tls = false;

    bool operator==(const HttpUrl&) const = default;
};

// Reads [http[s]://]HOST[:PORT][/PATH]. Throws std::invalid_argument with the cause.
HttpUrl parse_http_url(std::string_view url);

struct HttpCall {
    std::string method = "GET";
    std::string url;
    std::string bearer_token = {};
    std::string body = {};                  // Sent as JSON.
    std::vector<std::string> headers = {};  // Each is "Name: value".
    // Lets the request be sent again if a kept connection turns out to be closed.
    bool repeatable = true;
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

// Its sentence names the server.
struct NoHttpReply : std::runtime_error {
    NoHttpReply(const std::string& sentence, bool was_sent)
        : std::runtime_error(sentence), sent(was_sent) {}

    bool sent;  // If not, the server has seen nothing of the request.
};

// Paths of PEM files. A server's certificate and name are always checked.
struct TlsFiles {
    std::string authorities = {};  // Without it, the system's.
    std::string certificate = {};
    std::string key = {};
};

// Keeps its connections from one call to the next. For one thread at a time.
class HttpClient {
public:
    explicit HttpClient(TlsFiles tls = {});

    HttpReply call(const HttpCall& call);  // Any status is a reply. No reply throws NoHttpReply.

private:
    TlsFiles tls_;
    std::shared_ptr<void> connections_;
};

// One call, on a connection of its own.
HttpReply http_call(const HttpCall& call);

}  // namespace tickline
