#pragma once

// Datagrams through real sockets.

#include <array>
#include <vector>

#include "net/client/client_socket.hpp"
#include "net/server/server_socket.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/process.hpp"

namespace tickline {

using Payload = std::vector<std::uint8_t>;

struct Arrival {
    Payload bytes;
    Route route;
};

inline std::vector<Arrival> await_arrivals(ServerSocket& socket, std::size_t count) {
    std::vector<Arrival> arrivals;
    REQUIRE(test::eventually([&] {
        for (const Datagram& datagram : socket.receive().datagrams) {
            arrivals.push_back({{datagram.bytes.begin(), datagram.bytes.end()}, datagram.route});
        }
        return arrivals.size() >= count;
    }));
    return arrivals;
}

inline Payload await_reply(ClientSocket& socket) {
    std::array<std::uint8_t, max_datagram_bytes> buffer{};
    std::optional<Bytes> reply;
    REQUIRE(test::eventually([&] { return (reply = socket.receive(buffer)).has_value(); }));
    return {reply->begin(), reply->end()};
}

inline void queue_reply(ServerSocket& socket, const Payload& bytes, const Route& route) {
    std::copy(bytes.begin(), bytes.end(), socket.buffer().begin());
    socket.commit(bytes.size(), route);
}

}  // namespace tickline
