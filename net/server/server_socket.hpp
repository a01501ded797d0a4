#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/counter.hpp"
#include "protocol/channel/datagram.hpp"

namespace tickline {

// Any thread may read these.
struct SocketStats {
    Counter oversized;       // Datagrams longer than max_datagram_bytes.
    Counter receive_errors;  // Mostly ICMP answers to earlier sends.
    Counter send_errors;     // Datagrams that the system would not take.
};

// A non-blocking UDP socket that works in batches. It belongs to one thread.
class ServerSocket : public DatagramSink {
public:
    // A whole slice of rooms, whose code then stays in the cache between two system calls.
    static constexpr std::size_t batch_size = 256;

    struct Batch {
        std::span<const Datagram> datagrams;  // Valid until the next receive().
        bool more = false;                    // Others may be waiting.
    };

    virtual ~ServerSocket() = default;

    virtual Batch receive() = 0;
    virtual void flush() = 0;  // Sends what was committed. A full batch is sent without it.
    [[nodiscard]] virtual int native_handle() const = 0;  // Readable while datagrams wait.

    // Any thread may call the rest.
    [[nodiscard]] virtual Address local_address() const = 0;
    [[nodiscard]] virtual std::size_t receive_buffer_bytes() const = 0;  // As really granted.
    // Datagrams lost to a full receive buffer, where the system tells.
    [[nodiscard]] virtual std::uint64_t kernel_drops() const = 0;
    [[nodiscard]] const SocketStats& stats() const { return stats_; }

protected:
    SocketStats& counters() { return stats_; }

private:
    SocketStats stats_;
};

struct ListenOptions {
    Address address;        // [::] takes IPv4 too. Port 0 picks a free one.
    std::size_t count = 1;  // Socket n gets the sealed datagrams whose connection id names n.
    int receive_buffer_bytes = 4 << 20;
    std::string xdp_interface = {};  // Whose datagrams bypass the kernel. Empty for none.
};

// Throws std::runtime_error with a message for the user, also if another server has the port.
std::vector<std::unique_ptr<ServerSocket>> listen_udp(const ListenOptions& options);

}  // namespace tickline
