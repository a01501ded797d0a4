#include "net/server/server_socket.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <system_error>

#include "net/host_port.hpp"
#include "net/server/linux_socket.hpp"
#include "net/server/xdp_socket.hpp"

namespace tickline {
namespace {

std::string explain_listen_error(std::error_code error) {
    if (error == std::errc::address_in_use) return "the port is in use; is another server running?";
    if (error == std::errc::address_not_available) return "that is not an address of this machine";
    if (error == std::errc::permission_denied) return "not permitted; try a port above 1023";
    return error.message();
}

std::vector<std::unique_ptr<ServerSocket>> listen_in_kernel(const ListenOptions& options) {
    try {
        return udp::listen_linux(options);
    } catch (const std::system_error& error) {
        if (options.address.ip == Ip{} && error.code() == std::errc::address_family_not_supported) {
            ListenOptions without_ipv6 = options;
            without_ipv6.address.ip = Ip::v4(0, 0, 0, 0);
            return listen_in_kernel(without_ipv6);
        }
        throw std::runtime_error(fmt::format("cannot listen on UDP {}: {}",
                                             to_string(options.address),
                                             explain_listen_error(error.code())));
    }
}

}  // namespace

std::vector<std::unique_ptr<ServerSocket>> listen_udp(const ListenOptions& options) {
    if (options.count < 1 || options.count > max_workers) {
        throw std::runtime_error(fmt::format("a server has from 1 to {} threads", max_workers));
    }
    auto sockets = listen_in_kernel(options);
    if (options.xdp_interface.empty()) return sockets;
    try {
        return udp::bypass_kernel(options.xdp_interface, std::move(sockets));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(
            fmt::format("cannot use XDP on {:?}: {}", options.xdp_interface, error.what()));
    }
}

}  // namespace tickline
