#pragma once

#include "net/server/server_socket.hpp"

namespace tickline::udp {

// Sockets that use recvmmsg and sendmmsg, and share their port. Throws std::system_error.
std::vector<std::unique_ptr<ServerSocket>> listen_linux(const ListenOptions& options);

}  // namespace tickline::udp
