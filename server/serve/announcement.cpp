#include "server/serve/announcement.hpp"

#include <fmt/format.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <netinet/in.h>

#include <algorithm>
#include <memory>

#include "protocol/channel/keys.hpp"

namespace tickline {
namespace {

// Such an address leads only to this machine's containers and guests, or through a tunnel.
bool is_virtual(const ifaddrs& interface) {
    const std::string_view name = interface.ifa_name;
    const std::array prefixes{"docker", "br-", "veth", "virbr", "vboxnet", "vmnet", "lxc", "cni"};
    return (interface.ifa_flags & IFF_POINTOPOINT) != 0 ||
           std::ranges::any_of(prefixes, [&](const char* it) { return name.starts_with(it); });
}

std::optional<Ip> network_ip() {
    ifaddrs* first = nullptr;
    if (::getifaddrs(&first) != 0) return std::nullopt;
    const std::unique_ptr<ifaddrs, void (*)(ifaddrs*)> owner{first, ::freeifaddrs};
    std::optional<Ip> fallback;
    for (const ifaddrs* it = first; it != nullptr; it = it->ifa_next) {
        if (it->ifa_addr == nullptr || it->ifa_addr->sa_family != AF_INET ||
            (it->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) != IFF_RUNNING) {
            continue;
        }
        const auto [a, b, c, d] = std::bit_cast<std::array<std::uint8_t, 4>>(
            std::bit_cast<sockaddr_in>(*it->ifa_addr).sin_addr);
        if (!is_virtual(*it)) return Ip::v4(a, b, c, d);
        if (!fallback) fallback = Ip::v4(a, b, c, d);
    }
    return fallback;
}

}  // namespace

std::optional<Address> outside_view_of(Address bound) {
    if (bound.ip.is_loopback()) return std::nullopt;
    if (local_view_of(bound) == bound) return bound;
    const std::optional<Ip> ip = network_ip();
    return ip ? std::optional{Address{*ip, bound.port}} : std::nullopt;
}

Address local_view_of(Address bound) {
    if (bound.ip == Ip{} || bound.ip == Ip::v4(0, 0, 0, 0)) bound.ip = Ip::v4(127, 0, 0, 1);
    return bound;
}

std::string to_string(const Announcement& announcement) {
    std::string text;
    const auto line = [&](std::string_view label, const std::string& value) {
        text += fmt::format("{:<18}{}\n", label, value);
    };
    line("Listening on UDP:", to_string(announcement.udp));
    if (announcement.http)
        line("Operator HTTP:", "http://" + to_string(local_view_of(*announcement.http)));
    const std::string key = to_string(fingerprint_of(announcement.self.key));
    line("Key fingerprint:", key);
    line("Data folder:", announcement.data_dir);
    line("To join:", fmt::format("tickline-client {} --key {}", announcement.self.address, key));
    for (const auto& [label, value] : announcement.more) line(label, value);

    std::string ports;
    if (!announcement.udp.ip.is_loopback()) ports = fmt::format("UDP {}", announcement.udp.port);
    for (const std::string& port : announcement.more_ports) {
        ports += (ports.empty() ? "" : ", ") + port;
    }
    line("Ports to open:", ports.empty() ? "none: only this machine can join"
                                         : ports + ", for players on other machines");
    return text;
}

}  // namespace tickline
