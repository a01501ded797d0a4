#include "net/host_port.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <stdexcept>

#include "net/posix.hpp"
#include "net/socket_address.hpp"

namespace tickline {
namespace {

constexpr std::size_t max_address_text = 300;  // A DNS name has at most 253 characters.

bool all_digits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

std::string_view without_blanks(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool is_ipv6(std::string_view text) {
    in6_addr ignored{};
    return ::inet_pton(AF_INET6, std::string{text}.c_str(), &ignored) == 1;
}

[[noreturn]] void refuse_address(std::string_view text, std::string_view why) {
    throw std::invalid_argument(fmt::format("'{}' is not HOST:PORT: {}", text, why));
}

std::uint16_t parse_port(std::string_view port, std::string_view whole) {
    std::uint16_t value = 0;
    if (!all_digits(port) ||
        std::from_chars(port.data(), port.data() + port.size(), value).ec != std::errc{}) {
        refuse_address(whole, "the port must be a number from 0 to 65535");
    }
    return value;
}

}  // namespace

HostPort parse_host_port(std::string_view text, std::uint16_t fallback_port) {
    text = without_blanks(text);
    if (text.empty()) throw std::invalid_argument("the address is empty; write HOST:PORT");
    if (text.size() > max_address_text) throw std::invalid_argument("the address is too long");
    if (!std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
        throw std::invalid_argument("the address has a character that is not printable ASCII");
    }
    if (text.find('/') != std::string_view::npos) refuse_address(text, "it has a scheme or a path");
    if (text.find(' ') != std::string_view::npos) refuse_address(text, "it has a space");
    if (all_digits(text)) return {"", parse_port(text, text)};
    if (is_ipv6(text)) return {std::string{text}, fallback_port};

    std::string_view host = text.substr(0, text.find(':'));
    std::string_view rest = text.substr(host.size());
    if (text.starts_with('[')) {
        const std::size_t close = text.find(']');
        if (close == std::string_view::npos) refuse_address(text, "the '[' is not closed");
        host = text.substr(1, close - 1);
        rest = text.substr(close + 1);
        if (!is_ipv6(host)) refuse_address(text, "the brackets must hold an IPv6 address");
    }
    if (rest.empty()) return {std::string{host}, fallback_port};
    if (rest.rfind(':') != 0) refuse_address(text, "write an IPv6 address like [::1]:7777");
    return {std::string{host}, parse_port(rest.substr(1), text)};
}

bool is_numeric(const std::string& host) {
    in_addr ignored{};
    return is_ipv6(host) || ::inet_pton(AF_INET, host.c_str(), &ignored) == 1;
}

Address resolve(const HostPort& where) {
    return resolve_all(where).front();
}

std::vector<Address> resolve_all(const HostPort& where) {
    if (where.host.empty()) return {{Ip{}, where.port}};
    udp::start_sockets();
    addrinfo hints{};
    hints.ai_socktype = SOCK_DGRAM;
    addrinfo* found = nullptr;
    if (const int error = ::getaddrinfo(where.host.c_str(), nullptr, &hints, &found); error != 0) {
        throw std::runtime_error(
            fmt::format("cannot find the host '{}': {}", where.host, ::gai_strerror(error)));
    }
    const std::unique_ptr<addrinfo, decltype(&::freeaddrinfo)> owner{found, &::freeaddrinfo};

    std::vector<Address> all;
    std::ptrdiff_t v4_count = 0;
    for (const addrinfo* each = found; each != nullptr; each = each->ai_next) {
        udp::SocketAddress raw{};
        std::memcpy(&raw, each->ai_addr, std::min<std::size_t>(each->ai_addrlen, sizeof raw));
        const Address address{udp::to_address(raw).ip, where.port};
        if (std::ranges::find(all, address) != all.end()) continue;
        // A server that is bound or forwarded on one family alone is nearly always on IPv4.
        all.insert(address.ip.is_v4() ? all.begin() + v4_count++ : all.end(), address);
    }
    return all;
}

std::string to_string(const Ip& ip) {
    std::array<char, INET6_ADDRSTRLEN> text{};
    return ::inet_ntop(udp::family_of(ip), &ip.bytes[ip.is_v4() ? udp::v4_at : 0], text.data(),
                       text.size());
}

std::string to_string(const Address& address) {
    return to_string(HostPort{to_string(address.ip), address.port});
}

std::string to_string(const HostPort& where) {
    const bool ipv6 = where.host.find(':') != std::string::npos;
    return ipv6 ? fmt::format("[{}]:{}", where.host, where.port)
                : fmt::format("{}:{}", where.host, where.port);
}

}  // namespace tickline
