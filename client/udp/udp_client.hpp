#pragma once

#include <memory>

#include "client/client.hpp"
#include "client/impairment.hpp"
#include "net/client/route_finder.hpp"

namespace tickline {

// A client with a socket of its own. It never blocks: a host name is looked up on a passing thread.
// Every failure, a bad address too, ends as ClientState::closed with a reason.
//
//     UdpClient link{{.server = "example.org:7777", .room = "lobby", .name = "Ada"}};
//     while (link.client().state() != ClientState::closed) {
//         const Time now = std::chrono::steady_clock::now();
//         link.client().hold(read_keys());
//         link.poll(now);
//         if (const Frame* frame = link.client().frame(now)) draw(*frame);
//     }
class UdpClient {
public:
    explicit UdpClient(ClientOptions options, const Impairment& impairment = {},
                       Resolver resolver = resolve_all);
    UdpClient(const UdpClient&) = delete;
    UdpClient& operator=(const UdpClient&) = delete;
    ~UdpClient();  // Leaves, without waiting for an answer.

    // Reads what has arrived and sends what is due. `now` is from the steady clock.
    void poll(Time now);
    // When poll() next has something to send, or a delayed datagram to hand over.
    [[nodiscard]] Time next_poll() const;
    void impair(const Impairment& impairment);  // From now on.

    [[nodiscard]] Client& client() { return client_; }
    [[nodiscard]] const Client& client() const { return client_; }

private:
    class Network;
    std::unique_ptr<Network> network_;
    Client client_;
};

}  // namespace tickline
