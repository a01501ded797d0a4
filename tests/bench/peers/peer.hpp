#pragma once

// What Tickline is measured beside. Each peer has a server and a load generator, which wake as
// often as Tickline's do and never wait on a socket.

#include <netinet/in.h>

#include <cstdint>
#include <functional>

namespace tickline::bench {

inline constexpr int slices_per_tick = 16;
inline constexpr int receive_buffer_bytes = 4 << 20;

// The part of `count` things that falls to one slice of a tick.
struct Share {
    int first = 0;
    int end = 0;
};
inline Share share_of(int count, int slice) {
    return {count * slice / slices_per_tick, count * (slice + 1) / slices_per_tick};
}

// Throws std::system_error for errno unless `ok`.
void require(bool ok, const char* what);

// Announces the address, then calls `step` for each slice of each tick until killed. On SIGUSR2 it
// prints a line of JSON with the lateness of the slices since the previous one.
[[noreturn]] void serve(in_addr host, std::uint16_t port,
                        const std::function<void(int slice)>& step);

struct Load {
    int clients = 0;
    in_addr host{};
    std::uint16_t port = 0;
    double warmup_seconds = 0;
    double seconds = 0;
};

struct Received {
    int clients = 0;  // That have had a snapshot.
    std::uint64_t snapshots = 0;
    std::uint64_t bytes = 0;  // Of UDP payload.
};

// Calls `step` for each slice: until all have joined, for the warm-up, and for the measurement.
// Then prints a report with the keys of `tickline load --json`.
void generate(const Load& load, const std::function<void(int slice, Received&)>& step);

[[noreturn]] void serve_floor(int clients, in_addr host);
void load_floor(const Load& load);
[[noreturn]] void serve_enet(int clients, in_addr host);
void load_enet(const Load& load);

}  // namespace tickline::bench
