#pragma once

// Addresses as people write them.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/address.hpp"

namespace tickline {

inline constexpr std::uint16_t default_port = 7777;

struct HostPort {
    std::string host;  // Without brackets. Empty means every address of this machine.
    std::uint16_t port = 0;

    bool operator==(const HostPort&) const = default;
};

// Takes HOST:PORT, [IPV6]:PORT, :PORT, or a host or a port alone. Throws std::invalid_argument with
// a message for the user.
HostPort parse_host_port(std::string_view text, std::uint16_t fallback_port = default_port);

// May wait for DNS. Of several addresses it prefers IPv4; an empty host gives [::]. Throws
// std::runtime_error with a message for the user.
Address resolve(const HostPort& where);
// The same with every address of the name, those of IPv4 first.
std::vector<Address> resolve_all(const HostPort& where);
bool is_numeric(const std::string& host);  // Resolving such a host never waits.

std::string to_string(const Ip& ip);
std::string to_string(const Address& address);  // 192.0.2.1:7777 or [2001:db8::1]:7777.
std::string to_string(const HostPort& where);

}  // namespace tickline
