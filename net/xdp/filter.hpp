#pragma once

#include "net/descriptor.hpp"
#include "net/xdp/interface.hpp"

namespace tickline::xdp {

// The program in the driver that takes our datagrams and steers each to its worker's socket. All
// else goes on to the kernel, as does whatever has no socket yet. It hangs on a BPF link, so the
// kernel detaches it with this object or with the process, however that ends.
class Filter {
public:
    // Throws std::runtime_error with the reason.
    Filter(const Interface& interface, std::uint16_t port, std::uint32_t workers);

    void deliver_to(int socket, std::uint32_t queue, std::uint32_t worker);

private:
    std::uint32_t workers_;
    Descriptor sockets_;
    Descriptor link_;
};

}  // namespace tickline::xdp
