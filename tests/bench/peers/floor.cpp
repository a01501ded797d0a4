// The floor: 48 bytes in and 120 out for each client and tick, 64 to a system call, and no more.

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "tests/bench/peers/peer.hpp"

namespace tickline::bench {
namespace {

constexpr std::size_t floor_input_bytes = 48;  // Starts with the client's index.
constexpr std::size_t floor_snapshot_bytes = 120;

sockaddr_in address_of(in_addr host, std::uint16_t port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr = host;
    return address;
}

int open_udp_socket() {
    const int descriptor = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0);
    require(descriptor >= 0, "socket");
    return descriptor;
}

struct Batch {
    static constexpr int capacity = 64;

    Batch() {
        for (int i = 0; i < capacity; ++i) {
            vectors[i] = {buffers[i].data(), buffers[i].size()};
            msghdr& header = messages[i].msg_hdr;
            header.msg_name = &addresses[i];
            header.msg_namelen = sizeof addresses[i];
            header.msg_iov = &vectors[i];
            header.msg_iovlen = 1;
        }
    }

    // Calls visit(index) for each datagram that is waiting.
    void drain(int descriptor, auto visit) {
        for (int count = capacity; count == capacity;) {
            count = recvmmsg(descriptor, messages.data(), capacity, 0, nullptr);
            for (int i = 0; i < count; ++i) visit(i);
        }
    }

    std::array<mmsghdr, capacity> messages{};
    std::array<iovec, capacity> vectors{};
    std::array<sockaddr_in, capacity> addresses{};
    std::array<std::array<std::uint8_t, floor_snapshot_bytes>, capacity> buffers{};
};

}  // namespace

void serve_floor(int clients, in_addr host) {
    const int descriptor = open_udp_socket();
    setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, &receive_buffer_bytes, sizeof(int));
    sockaddr_in local = address_of(host, 0);
    socklen_t size = sizeof local;
    require(bind(descriptor, reinterpret_cast<sockaddr*>(&local), size) == 0, "bind");
    require(getsockname(descriptor, reinterpret_cast<sockaddr*>(&local), &size) == 0,
            "getsockname");

    std::vector<sockaddr_in> peers(clients);
    Batch in;
    Batch out;
    serve(host, ntohs(local.sin_port), [&](int slice) {
        in.drain(descriptor, [&](int i) {
            std::uint32_t client = 0;
            std::memcpy(&client, in.buffers[i].data(), sizeof client);
            if (client < peers.size()) peers[client] = in.addresses[i];
        });
        for (auto [client, end] = share_of(clients, slice); client < end;) {
            int count = 0;
            for (; client < end && count < Batch::capacity; ++client) {
                if (peers[client].sin_port != 0) out.addresses[count++] = peers[client];
            }
            sendmmsg(descriptor, out.messages.data(), count, 0);
        }
    });
}

void load_floor(const Load& load) {
    const sockaddr_in server = address_of(load.host, load.port);
    std::vector<int> sockets(load.clients);
    for (int& descriptor : sockets) {
        descriptor = open_udp_socket();
        require(connect(descriptor, reinterpret_cast<const sockaddr*>(&server), sizeof server) == 0,
                "connect");
    }
    std::vector<bool> joined(load.clients);
    std::array<std::uint8_t, floor_input_bytes> input{};
    Batch in;
    generate(load, [&](int slice, Received& received) {
        for (auto [client, end] = share_of(load.clients, slice); client < end; ++client) {
            std::memcpy(input.data(), &client, sizeof client);
            send(sockets[client], input.data(), input.size(), 0);
            const std::uint64_t before = received.snapshots;
            in.drain(sockets[client], [&](int i) {
                ++received.snapshots;
                received.bytes += in.messages[i].msg_len;
            });
            if (received.snapshots == before || joined[client]) continue;
            joined[client] = true;
            ++received.clients;
        }
    });
}

}  // namespace tickline::bench
