#include "net/client/client_socket.hpp"

#include "net/posix.hpp"
#include "net/socket_address.hpp"

namespace tickline {

ClientSocket::ClientSocket(const Address& server)
    : descriptor_(udp::open_socket(udp::family_of(server.ip))), server_(server) {
    // As a destination, "every address" means this machine, which answers from loopback.
    if (server.ip == Ip::v4(0, 0, 0, 0)) server_.ip = Ip::v4(127, 0, 0, 1);
    if (server.ip == Ip{}) server_.ip.bytes.back() = 1;
}

// Sizes are 16 bits wide, which suits the calls of every system.
void ClientSocket::send(Bytes datagram) {
    const int family = udp::family_of(server_.ip);
    const udp::SocketAddress to = udp::to_socket_address(server_, family);
    ::sendto(descriptor_.get(), reinterpret_cast<const char*>(datagram.data()),
             static_cast<std::uint16_t>(datagram.size()), 0, &to.any, udp::address_size(family));
}

std::optional<Bytes> ClientSocket::receive(std::span<std::uint8_t> buffer) {
    constexpr int max_strays = 256;  // So that a flood from elsewhere cannot hold the caller.
    for (int strays = 0; strays < max_strays; ++strays) {
        udp::SocketAddress from{};
        socklen_t from_size = sizeof from;
        const auto size =
            ::recvfrom(descriptor_.get(), reinterpret_cast<char*>(buffer.data()),
                       static_cast<std::uint16_t>(buffer.size()), 0, &from.any, &from_size);
        if (size < 0) break;
        if (udp::to_address(from) == server_) return buffer.first(static_cast<std::size_t>(size));
    }
    return std::nullopt;
}

std::uint16_t ClientSocket::local_port() const {
    return udp::bound_address(descriptor_.get()).port;
}

}  // namespace tickline
