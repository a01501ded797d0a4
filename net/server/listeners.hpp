#pragma once

// The two kinds of ServerSocket. Both throw std::system_error.

#include "net/server/server_socket.hpp"

namespace tickline::udp {

std::unique_ptr<ServerSocket> listen_portable(const ListenOptions& options);
#ifdef TICKLINE_LINUX_UDP
std::vector<std::unique_ptr<ServerSocket>> listen_linux(const ListenOptions& options);
#endif

}  // namespace tickline::udp
