#pragma once

#include "net/descriptor.hpp"
#include "protocol/wire.hpp"
#include "server/web/web_listener.hpp"
#include "tests/support/files.hpp"

namespace tickline::test {

// A real server on two threads, with a page of one line.
struct WebRig {
    explicit WebRig(WebOptions web = {}, RoomServiceSettings host = {},
                    HandshakeLimits handshakes = {});
    ~WebRig();

    // The whole answer to a request without a body.
    [[nodiscard]] std::string ask(const std::string& target,
                                  const std::string& method = "GET") const;
    RoomInfo inspect(const std::string& room);

    TempDir folder;
    ServerOptions options;
    Server server;
    WebListener listener;
};

// Just enough of a WebSocket client, so that it can also misbehave. Every call waits.
class BrowserSocket {
public:
    explicit BrowserSocket(const WebRig& rig);

    // Returns the status. Each of `headers` ends with CRLF.
    int upgrade(const std::string& headers = {}, const std::string& protocol = plain_web_protocol);
    // Upgrades too. Returns the text of the refusal, or "welcome".
    std::string join(const wire::JoinT& join, const std::string& headers = {});

    void write(const std::string& bytes);
    std::string read(std::size_t size);  // Shorter if the connection ends.
    void send(Bytes message, std::uint8_t opcode = 2);
    // These answer pings on the way. Null once the socket has closed; valid until the next call.
    const std::vector<std::uint8_t>* receive_bytes();
    const wire::Message* receive();
    Tick next_snapshot();
    // The text of the last Close before the socket closed.
    std::string read_to_end();

private:
    Descriptor socket_;
    std::vector<std::uint8_t> message_;
};

}  // namespace tickline::test
