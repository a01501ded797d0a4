#pragma once

// The secure channel, with WebSocket messages for datagrams. It runs on the sockets' thread, so no
// tick pays for a browser's cryptography.

#include <map>

#include "protocol/channel/acceptor.hpp"
#include "server/web/web_link.hpp"
#include "server/workers/server.hpp"

namespace tickline {

class WebChannel final : private LinkHandler, private DatagramSink {
public:
    // It stands for the port in a client's address, which sockets behind a proxy share or lack.
    using SocketId = std::uint16_t;
    static constexpr std::size_t max_sockets = 65535;

    // `wake` is called on a room's thread when forward() has work, and must not block.
    WebChannel(Server& server, AcceptorOptions options, std::function<void()> wake);

    // Datagrams for the socket are put into `queue`, whose peer() is the client.
    SocketId attach(std::shared_ptr<WebLink> queue);
    void detach(SocketId socket, Time now);  // Its connections are lost with it.
    [[nodiscard]] bool has_joined(SocketId socket) const;

    void receive(SocketId socket, Bytes datagram, Time now);
    void forward(Time now);  // Seals what the rooms have sent.
    void advance(Time now);  // Every few ticks, for as long as it is not idle.
    void stop_accepting() { acceptor_.stop_accepting(); }
    [[nodiscard]] bool idle() const { return acceptor_.deadline() == never; }

private:
    struct Carrier {
        std::shared_ptr<WebLink> queue;
        std::size_t connections = 0;  // A client resumes beside its old connection.
    };
    struct Joined {
        SocketId socket;
        std::size_t thread;  // The room's.
        std::shared_ptr<WebLink> to_room;
    };
    using Connections = std::map<Link*, Joined>;

    void on_open(Link& link, Bytes join, Time now) override;
    void on_reliable(Link& link, Bytes message, Time now) override;
    void on_unreliable(Link& link, Bytes message, Time now) override;
    void on_lost(Link& link, Time now) override;
    DatagramBuffer buffer() override { return buffer_; }
    void commit(std::size_t size, const Route& route) override;

    bool follow(const Link& link, Joined& joined);
    Connections::iterator drop(Connections::iterator connection);

    Server& server_;
    std::function<void()> wake_;
    std::map<SocketId, Carrier> carriers_;
    SocketId last_socket_ = 0;
    Connections connections_;
    std::array<std::uint8_t, max_datagram_bytes> buffer_{};
    Acceptor acceptor_;
};

}  // namespace tickline
