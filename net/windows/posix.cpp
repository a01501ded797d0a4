#include "net/posix.hpp"

#include <system_error>

#include "net/socket_address.hpp"

// After Winsock itself.
#include <mswsock.h>

namespace tickline {

void close_descriptor(int socket) {
    ::closesocket(static_cast<SOCKET>(socket));
}

namespace udp {

void throw_errno(const char* what) {
    throw std::system_error(::WSAGetLastError(), std::system_category(), what);
}

void start_sockets() {
    [[maybe_unused]] static const int started = [] {
        // A library stays loaded from here on, since a name's lookup may outlive its client.
        HMODULE module = nullptr;
        ::GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS,
                             reinterpret_cast<const char*>(&start_sockets), &module);
        WSADATA ignored{};
        return ::WSAStartup(MAKEWORD(2, 2), &ignored);
    }();
}

Descriptor open_socket(int family) {
    start_sockets();
    // Only 32 bits of a handle count.
    Descriptor socket{static_cast<int>(::WSASocketW(
        family, SOCK_DGRAM, 0, nullptr, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT))};
    u_long on = 1;
    BOOL off = FALSE;  // Or each datagram that is refused would fail a later read.
    DWORD size = 0;
    if (socket.get() < 0 || ::ioctlsocket(socket.get(), FIONBIO, &on) != 0 ||
        ::WSAIoctl(socket.get(), SIO_UDP_CONNRESET, &off, sizeof off, nullptr, 0, &size, nullptr,
                   nullptr) != 0) {
        throw_errno("cannot open a UDP socket");
    }
    return socket;
}

Address bound_address(int socket) {
    SocketAddress local{};
    socklen_t size = sizeof local;
    if (::getsockname(socket, &local.any, &size) != 0) {
        throw_errno("cannot read a socket's address");
    }
    return to_address(local);
}

}  // namespace udp
}  // namespace tickline
