#include "net/client/client_socket.hpp"

#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "net/host_port.hpp"
#include "net/posix.hpp"
#include "net/socket_address.hpp"

namespace tickline {

ClientSocket::ClientSocket(const Address& server)
    : descriptor_(udp::open_socket(udp::family_of(server.ip))) {
    const int family = udp::family_of(server.ip);
    const udp::SocketAddress remote = udp::to_socket_address(server, family);
    if (::connect(descriptor_.get(), &remote.any, udp::address_size(family)) != 0) {
        const std::error_code error{errno, std::generic_category()};
        throw std::system_error(error, "cannot reach " + to_string(server));
    }
}

void ClientSocket::send(Bytes datagram) {
    const auto refused = [&] {
        return ::send(descriptor_.get(), datagram.data(), datagram.size(), 0) < 0 &&
               errno == ECONNREFUSED;
    };
    // The error is about an earlier datagram, and this one has not left.
    if (refused()) refusals_ += refused() ? 2U : 1U;
}

std::optional<Bytes> ClientSocket::receive(std::span<std::uint8_t> buffer) {
    for (;;) {
        const ssize_t size = ::recv(descriptor_.get(), buffer.data(), buffer.size(), 0);
        if (size >= 0) return buffer.first(static_cast<std::size_t>(size));
        if (errno != ECONNREFUSED) return std::nullopt;
        ++refusals_;
    }
}

void ClientSocket::wait(Duration limit) const {
    const Duration bounded = std::clamp<Duration>(limit, Duration{}, std::chrono::hours{1});
    pollfd readable{.fd = descriptor_.get(), .events = POLLIN, .revents = 0};
    ::poll(&readable, 1,
           static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(bounded).count()));
}

Address ClientSocket::local_address() const {
    return udp::bound_address(descriptor_.get());
}

}  // namespace tickline
