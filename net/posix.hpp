#pragma once

// Socket calls, which throw std::system_error. Windows has those that a client needs.

#include "net/descriptor.hpp"
#include "protocol/address.hpp"

namespace tickline::udp {

[[noreturn]] void throw_errno(const char* what);

void start_sockets();                // Before a name is looked up. Only Windows needs it.
Descriptor open_socket(int family);  // Non-blocking, and closed on exec.
void set_option(const Descriptor& socket, int level, int name, int value);
void bind_socket(const Descriptor& socket, const Address& address);
Address bound_address(int socket);

// An unbound socket of the address's family that also takes IPv4, with the largest buffers up to
// `buffer_bytes` that the system gives.
Descriptor open_listener(const Address& address, int buffer_bytes);

}  // namespace tickline::udp
