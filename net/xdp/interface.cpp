#include "net/xdp/interface.hpp"

#include <fmt/format.h>
#include <ifaddrs.h>
#include <linux/ethtool.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <net/if_arp.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "net/posix.hpp"
#include "net/socket_address.hpp"
#include "net/xdp/frame.hpp"

namespace tickline::xdp {
namespace {

std::optional<ifreq> ask_interface(const std::string& name, unsigned long question,
                                   void* answer = nullptr) {
    ifreq request{};
    name.copy(request.ifr_name, IFNAMSIZ - 1);
    request.ifr_data = static_cast<char*>(answer);
    if (::ioctl(udp::open_socket(AF_INET).get(), question, &request) != 0) return std::nullopt;
    return request;
}

std::vector<Ip> covered_addresses(const std::string& name, const Ip& listen) {
    ifaddrs* first = nullptr;
    if (::getifaddrs(&first) != 0) udp::throw_errno("cannot list its addresses");
    const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner{first, ::freeifaddrs};
    std::vector<Ip> addresses;
    for (const ifaddrs* it = first; it != nullptr; it = it->ifa_next) {
        if (it->ifa_addr == nullptr || name != it->ifa_name) continue;
        const int family = it->ifa_addr->sa_family;
        if (family != AF_INET && family != AF_INET6) continue;
        udp::SocketAddress address{};
        std::memcpy(&address, it->ifa_addr, udp::address_size(family));
        const Ip found = udp::to_address(address).ip;
        if (listen == found || listen == Ip{} || (listen == Ip::v4(0, 0, 0, 0) && found.is_v4())) {
            addresses.push_back(found);
        }
    }
    return addresses;
}

}  // namespace

Interface find_interface(const std::string& name, const Ip& listen) {
    Interface interface;
    interface.name = name;
    interface.index = ::if_nametoindex(name.c_str());
    const auto link = ask_interface(name, SIOCGIFHWADDR);
    const auto mtu = ask_interface(name, SIOCGIFMTU);
    if (interface.index == 0 || !link || !mtu) {
        throw std::runtime_error("there is no such interface; `ip link` lists them");
    }
    if (link->ifr_hwaddr.sa_family != ARPHRD_ETHER) {
        throw std::runtime_error("it is not an Ethernet interface");
    }
    std::memcpy(interface.mac.data(), link->ifr_hwaddr.sa_data, interface.mac.size());

    constexpr int least_mtu = ipv6_header_bytes + udp_header_bytes + max_datagram_bytes;
    if (mtu->ifr_mtu < least_mtu) {
        throw std::runtime_error(
            fmt::format("its MTU is {}, and a datagram needs {}", mtu->ifr_mtu, least_mtu));
    }
    interface.addresses = covered_addresses(name, listen);
    if (interface.addresses.empty()) {
        throw std::runtime_error("it has no address that the server listens on");
    }

    // A driver that does not answer has one queue.
    ethtool_channels channels{};
    channels.cmd = ETHTOOL_GCHANNELS;
    if (ask_interface(name, SIOCETHTOOL, &channels)) {
        interface.receive_queues = std::max(channels.combined_count + channels.rx_count, 1U);
        interface.send_queues = std::max(channels.combined_count + channels.tx_count, 1U);
    }
    return interface;
}

}  // namespace tickline::xdp
