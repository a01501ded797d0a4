#pragma once

#include <algorithm>
#include <vector>

#include "protocol/channel/layout.hpp"
#include "protocol/channel/stats.hpp"

namespace tickline::channel {

// What the parts of one acceptor share.
struct Outlet {
    DatagramSink& sink;
    Time now{};  // As last told: a Link's calls carry no time.
    ChannelStats stats{};
    // The connections with something pending, and when the first of them is due. The others cost
    // nothing between sweeps.
    std::vector<ConnectionId> busy{};
    Time busy_deadline = never;

    void commit(std::size_t size, const Route& route) {
        sink.commit(size, route);
        stats.datagrams_sent.add();
        stats.bytes_sent.add(size);
    }

    void send(Bytes datagram, const Route& route) {
        std::ranges::copy(datagram, sink.buffer().begin());
        commit(datagram.size(), route);
    }
};

}  // namespace tickline::channel
