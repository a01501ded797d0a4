#pragma once

#include <chrono>
#include <memory>

#include "server/http/message.hpp"
#include "server/workers/server.hpp"

namespace tickline {

// The WebSocket subprotocols. In the first, which the page speaks, a message is a datagram of the
// secure channel. In the second, for clients behind TLS, it is a room's message as it is.
inline constexpr const char* sealed_web_protocol = "tickline.channel";
inline constexpr const char* plain_web_protocol = "tickline.1";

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
    WebSockets(Server& server, const ServerOptions& server_options, SocketLimits limits);
    // After the server has stopped. Gives the rooms' last messages up to a second to leave.
    ~WebSockets();

    // From any thread. Takes over the connection on which `upgrade` came from `client`.
    void adopt(int socket, const HttpRequest& upgrade, Address client, bool sealed);
    [[nodiscard]] bool full() const;

private:
    struct State;
    class Socket;
    std::unique_ptr<State> state_;
};

}  // namespace tickline
