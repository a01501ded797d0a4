// ENet: rooms of 16 dots, an 8-byte input and an unreliable full snapshot for each client and tick.

#include <enet/enet.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <utility>
#include <vector>

#include "tests/bench/peers/peer.hpp"

namespace tickline::bench {
namespace {

constexpr int dots_per_room = 16;
constexpr unsigned enet_reads_per_service = 256;

struct Dot {
    float x = 0;
    float y = 0;
    float heading = 0;
    std::uint16_t id = 0;
    std::uint16_t frame = 0;
};

struct DotRoom {
    std::uint32_t tick = 0;
    std::array<Dot, dots_per_room> dots;
};

struct Steering {
    std::uint32_t tick = 0;
    float heading = 0;
};

ENetHost* open_host(int peers, in_addr address) {
    const ENetAddress local{address.s_addr, 0};
    ENetHost* host = enet_host_create(&local, peers, 1, 0, 0);
    require(host != nullptr, "enet_host_create");
    return host;
}

// One service call sends and receives; the rest of its events need no system call.
void service(ENetHost* host, auto on_event) {
    ENetEvent event;
    for (int found = enet_host_service(host, &event, 0); found > 0;
         found = enet_host_check_events(host, &event)) {
        on_event(event);
        if (event.type == ENET_EVENT_TYPE_RECEIVE) enet_packet_destroy(event.packet);
    }
}

// Every service call scans all peers, so repeating it until it finds nothing would starve the tick.
// It is repeated only when it has stopped early: at a connect, or after a full batch.
void read_steering(ENetHost* host, std::vector<DotRoom>& rooms) {
    for (bool again = true; std::exchange(again, false);) {
        service(host, [&](const ENetEvent& event) {
            if (event.type != ENET_EVENT_TYPE_RECEIVE) {
                again = true;
            } else if (Steering steering; event.packet->dataLength == sizeof steering) {
                std::memcpy(&steering, event.packet->data, sizeof steering);
                const int peer = event.peer->incomingPeerID;
                rooms[peer / dots_per_room].dots[peer % dots_per_room].heading = steering.heading;
            }
        });
        if (std::exchange(host->totalReceivedPackets, 0) >= enet_reads_per_service) again = true;
    }
}

void step_room(ENetHost* host, DotRoom& room, int first_peer) {
    ++room.tick;
    for (Dot& dot : room.dots) {
        dot.x += std::cos(dot.heading);
        dot.y += std::sin(dot.heading);
        ++dot.frame;
    }
    ENetPacket* snapshot = enet_packet_create(&room, sizeof room, 0);  // One for the whole room.
    const int end = std::min(first_peer + dots_per_room, static_cast<int>(host->peerCount));
    for (int peer = first_peer; peer < end; ++peer) enet_peer_send(&host->peers[peer], 0, snapshot);
    if (snapshot->referenceCount == 0) enet_packet_destroy(snapshot);
}

}  // namespace

void serve_enet(int clients, in_addr address) {
    require(enet_initialize() == 0, "enet_initialize");
    ENetHost* host = open_host(clients, address);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, receive_buffer_bytes);
    std::vector<DotRoom> rooms((clients + dots_per_room - 1) / dots_per_room);
    serve(address, host->address.port, [&](int slice) {
        read_steering(host, rooms);
        for (auto [room, end] = share_of(static_cast<int>(rooms.size()), slice); room < end;
             ++room) {
            step_room(host, rooms[room], room * dots_per_room);
        }
        enet_host_flush(host);
    });
}

void load_enet(const Load& load) {
    require(enet_initialize() == 0, "enet_initialize");
    const ENetAddress server{load.host.s_addr, load.port};
    std::vector<ENetHost*> hosts(load.clients);
    for (ENetHost*& host : hosts) {
        host = open_host(1, {INADDR_ANY});
        require(enet_host_connect(host, &server, 1, 0) != nullptr, "enet_host_connect");
    }
    std::uint32_t tick = 0;
    generate(load, [&](int slice, Received& received) {
        if (slice == 0) ++tick;
        for (auto [client, end] = share_of(load.clients, slice); client < end; ++client) {
            ENetHost* host = hosts[client];
            const Steering steering{tick,
                                    static_cast<float>(client) + (static_cast<float>(tick) / 20)};
            if (host->peers->state == ENET_PEER_STATE_CONNECTED) {
                enet_peer_send(host->peers, 0, enet_packet_create(&steering, sizeof steering, 0));
            }
            service(host, [&](const ENetEvent& event) {
                if (event.type == ENET_EVENT_TYPE_CONNECT) ++received.clients;
                if (event.type == ENET_EVENT_TYPE_RECEIVE) ++received.snapshots;
            });
            received.bytes += std::exchange(host->totalReceivedData, 0);
        }
    });
}

}  // namespace tickline::bench
