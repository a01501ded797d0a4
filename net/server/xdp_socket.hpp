#pragma once

#include "net/server/server_socket.hpp"

namespace tickline::udp {

// Puts AF_XDP on that interface in front of bound sockets. They keep the port, and carry what comes
// by another way. Throws std::runtime_error with the reason.
std::vector<std::unique_ptr<ServerSocket>> bypass_kernel(
    const std::string& interface, std::vector<std::unique_ptr<ServerSocket>> sockets);

}  // namespace tickline::udp
