#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "protocol/address.hpp"
#include "server/http/message.hpp"

namespace tickline {

struct HttpLimits {
    std::uint32_t header_bytes = 8 << 10;
    std::uint64_t body_bytes = 16 << 10;
    std::size_t connections = 128;  // Past it, the one that has been idle longest makes way.
    std::chrono::milliseconds timeout{10'000};  // To send a whole request, or take a response.
};

// HTTP/1.1 on threads of its own.
class HttpListener {
public:
    struct Handler {
        std::function<HttpResponse(const HttpRequest&)> answer;
        // Requests that may wait are answered by a small pool, so they never hold up the others.
        std::function<bool(const HttpRequest&)> may_wait;
    };

    // Binds the port. Throws std::runtime_error with a message for the user.
    explicit HttpListener(const Address& address, HttpLimits limits = {});
    ~HttpListener();  // Waits for the answers that are being worked out.

    void start(Handler handler);
    [[nodiscard]] Address address() const;

private:
    struct State;
    class Connection;
    std::unique_ptr<State> state_;
};

}  // namespace tickline
