#pragma once

#include <chrono>
#include <memory>

#include "server/http/message.hpp"
#include "server/workers/server.hpp"

namespace tickline {

// The WebSocket subprotocol. Its number is the protocol's version.
inline constexpr const char* web_protocol = "tickline.1";

struct SocketLimits {
    std::size_t sockets = 4096;
    std::size_t unjoined = 256;  // Past it, the oldest socket that has sent no join makes way.
    std::uint32_t messages_per_second = 240;  // In bursts of up to four seconds' worth.
    Duration join_timeout = handshake_timeout;
    Duration silence_timeout = tickline::silence_timeout;
};

// All WebSockets, on one thread of their own. Each becomes a link to the room that it joins.
class WebSockets {
public:
    WebSockets(Server& server, SocketLimits limits);
    // After the server has stopped. Gives the rooms' last messages up to a second to leave.
    ~WebSockets();

    // From any thread. Takes over the connection on which `upgrade` came from `client`.
    void adopt(int socket, const HttpRequest& upgrade, Address client);
    [[nodiscard]] bool full() const;

private:
    struct State;
    class Socket;
    std::unique_ptr<State> state_;
};

}  // namespace tickline
