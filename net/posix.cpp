#include "net/posix.hpp"

#include <fcntl.h>

#include <cerrno>
#include <system_error>

#include "net/socket_address.hpp"

namespace tickline::udp {

void throw_errno(const char* what) {
    throw std::system_error(errno, std::generic_category(), what);
}

void start_sockets() {}

Descriptor open_socket(int family) {
    Descriptor socket{::socket(family, SOCK_DGRAM, 0)};
    if (socket.get() < 0 || ::fcntl(socket.get(), F_SETFL, O_NONBLOCK) != 0 ||
        ::fcntl(socket.get(), F_SETFD, FD_CLOEXEC) != 0) {
        throw_errno("cannot open a UDP socket");
    }
    return socket;
}

void set_option(const Descriptor& socket, int level, int name, int value) {
    if (::setsockopt(socket.get(), level, name, &value, sizeof value) != 0) {
        throw_errno("cannot set up a UDP socket");
    }
}

void bind_socket(const Descriptor& socket, const Address& address) {
    const int family = family_of(address.ip);
    const SocketAddress local = to_socket_address(address, family);
    if (::bind(socket.get(), &local.any, address_size(family)) != 0) throw_errno("cannot bind");
}

Address bound_address(int socket) {
    SocketAddress local{};
    socklen_t size = sizeof local;
    if (::getsockname(socket, &local.any, &size) != 0)
        throw_errno("cannot read a socket's address");
    return to_address(local);
}

Descriptor open_listener(const Address& address, int buffer_bytes) {
    Descriptor socket = open_socket(family_of(address.ip));
    if (!address.ip.is_v4()) set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    // Linux caps a request that is too large, and the BSDs refuse it.
    for (const int name : {SO_RCVBUF, SO_SNDBUF}) {
        int bytes = buffer_bytes;
        while (bytes > 0 &&
               ::setsockopt(socket.get(), SOL_SOCKET, name, &bytes, sizeof bytes) != 0) {
            bytes /= 2;
        }
    }
    return socket;
}

}  // namespace tickline::udp
