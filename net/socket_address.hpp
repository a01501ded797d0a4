#pragma once

// Between our addresses and those of the system's sockets, whose headers it brings.

#ifdef _WIN32
#include <ws2tcpip.h>
#else
#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <sys/socket.h>
#endif

#include <cstring>

#include "protocol/address.hpp"

namespace tickline::udp {

inline constexpr std::size_t v4_at = 12;  // In the mapped form.

union SocketAddress {
    sockaddr_in6 v6;
    sockaddr_in v4;
    sockaddr any;
};

inline int family_of(const Ip& ip) {
    return ip.is_v4() ? AF_INET : AF_INET6;
}

inline socklen_t address_size(int family) {
    return family == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
}

// The family is the socket's: an IPv6 socket reaches IPv4 through the mapped form.
inline SocketAddress to_socket_address(const Address& address, int family,
                                       std::uint32_t scope = 0) {
    SocketAddress result{};
    if (family == AF_INET) {
        result.v4.sin_family = AF_INET;
        result.v4.sin_port = htons(address.port);
        std::memcpy(&result.v4.sin_addr, &address.ip.bytes[v4_at], sizeof(in_addr));
    } else {
        result.v6.sin6_family = AF_INET6;
        result.v6.sin6_port = htons(address.port);
        result.v6.sin6_scope_id = scope;
        std::memcpy(&result.v6.sin6_addr, address.ip.bytes.data(), sizeof(in6_addr));
    }
    return result;
}

inline Ip to_ip(const in_addr& address) {
    Ip ip = Ip::v4(0, 0, 0, 0);
    std::memcpy(&ip.bytes[v4_at], &address, sizeof address);
    return ip;
}

inline Ip to_ip(const in6_addr& address) {
    Ip ip;
    std::memcpy(ip.bytes.data(), &address, sizeof address);
    return ip;
}

inline Address to_address(const SocketAddress& address) {
    if (address.any.sa_family == AF_INET) {
        return {to_ip(address.v4.sin_addr), ntohs(address.v4.sin_port)};
    }
    return {to_ip(address.v6.sin6_addr), ntohs(address.v6.sin6_port)};
}

inline std::uint32_t scope_of(const SocketAddress& address) {
    return address.any.sa_family == AF_INET6 ? address.v6.sin6_scope_id : 0;
}

}  // namespace tickline::udp
