#include "net/xdp/frame.hpp"

#include <net/ethernet.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/udp.h>

#include "net/socket_address.hpp"

namespace tickline::xdp {
namespace {

static_assert(sizeof(ether_header) == ethernet_header_bytes && sizeof(ip) == ipv4_header_bytes &&
              sizeof(ip6_hdr) == ipv6_header_bytes && sizeof(udphdr) == udp_header_bytes);

constexpr std::uint8_t hop_limit = 64;

// The sum of RFC 1071, which comes out the same in either byte order.
class InternetSum {
public:
    // Only the last part may have an odd size.
    InternetSum& add(Bytes bytes) {
        std::size_t at = 0;
        for (std::uint64_t words = 0; at + sizeof words <= bytes.size(); at += sizeof words) {
            std::memcpy(&words, &bytes[at], sizeof words);
            sum_ += (words >> 32) + (words & 0xFFFF'FFFF);
        }
        for (; at < bytes.size(); ++at) sum_ += std::uint64_t{bytes[at]} << (at % 2 * 8);
        return *this;
    }

    template <class Field>
    InternetSum& add_field(const Field& field) {
        return add({reinterpret_cast<const std::uint8_t*>(&field), sizeof field});
    }

    [[nodiscard]] std::uint16_t folded() const {
        std::uint64_t sum = sum_;
        while (sum > 0xFFFF) sum = (sum >> 16) + (sum & 0xFFFF);
        return static_cast<std::uint16_t>(sum);
    }
    // Zero if what was added includes its right checksum.
    [[nodiscard]] std::uint16_t checksum() const { return static_cast<std::uint16_t>(~folded()); }

private:
    std::uint64_t sum_ = 0;
};

// One for both families: the prefix of a mapped address sums to 0xFFFF, which counts as zero.
InternetSum pseudo_header_sum(const Route& route, const udphdr& header) {
    return InternetSum{}
        .add(route.remote.ip.bytes)
        .add(route.local.bytes)
        .add_field(htons(IPPROTO_UDP))
        .add_field(header.len);
}

template <class Header>
bool take_header(Bytes& rest, Header& header) {
    if (rest.size() < sizeof header) return false;
    std::memcpy(&header, rest.data(), sizeof header);
    rest = rest.subspan(sizeof header);
    return true;
}

template <class Header>
void prepend_header(std::uint8_t*& start, const Header& header) {
    start -= sizeof header;
    std::memcpy(start, &header, sizeof header);
}

// These two leave in `rest` what the packet carries, without the link's padding.
bool take_ipv4(Bytes& rest, Route& route) {
    ip header{};
    if (!take_header(rest, header) || InternetSum{}.add_field(header).checksum() != 0) return false;
    const std::size_t size = ntohs(header.ip_len);
    if (size < sizeof header || size - sizeof header > rest.size()) return false;
    rest = rest.first(size - sizeof header);
    route.remote.ip = udp::to_ip(header.ip_src);
    route.local = udp::to_ip(header.ip_dst);
    const in_addr_t sender = ntohl(header.ip_src.s_addr);
    return sender != INADDR_ANY && sender != INADDR_BROADCAST && !IN_MULTICAST(sender);
}

bool take_ipv6(Bytes& rest, Route& route, const Station& self) {
    ip6_hdr header{};
    if (!take_header(rest, header) || ntohs(header.ip6_plen) > rest.size()) return false;
    rest = rest.first(ntohs(header.ip6_plen));
    route.remote.ip = udp::to_ip(header.ip6_src);
    route.local = udp::to_ip(header.ip6_dst);
    if (IN6_IS_ADDR_LINKLOCAL(&header.ip6_src)) route.scope = self.interface_index;
    return !route.remote.ip.is_v4() && !route.local.is_v4() && route.remote.ip != Ip{} &&
           !IN6_IS_ADDR_MULTICAST(&header.ip6_src);
}

bool checksum_holds(const Route& route, const udphdr& header, Bytes payload) {
    if (header.check == 0) return route.local.is_v4();  // IPv4 may go without.
    InternetSum sum = pseudo_header_sum(route, header);
    // Over a virtual link nothing finishes the sum that a sender leaves to its network card.
    if (header.check == sum.folded()) return true;
    return sum.add_field(header).add(payload).checksum() == 0;
}

ip ipv4_header_for(const Route& route, std::size_t udp_bytes) {
    ip header{};
    header.ip_v = IPVERSION;
    header.ip_hl = sizeof header / 4;
    header.ip_len = htons(static_cast<std::uint16_t>(sizeof header + udp_bytes));
    header.ip_off = htons(IP_DF);
    header.ip_ttl = hop_limit;
    header.ip_p = IPPROTO_UDP;
    std::memcpy(&header.ip_src, &route.local.bytes[udp::v4_at], sizeof(in_addr));
    std::memcpy(&header.ip_dst, &route.remote.ip.bytes[udp::v4_at], sizeof(in_addr));
    header.ip_sum = InternetSum{}.add_field(header).checksum();
    return header;
}

ip6_hdr ipv6_header_for(const Route& route, std::size_t udp_bytes) {
    ip6_hdr header{};
    header.ip6_flow = htonl(6U << 28);  // The version.
    header.ip6_plen = htons(static_cast<std::uint16_t>(udp_bytes));
    header.ip6_nxt = IPPROTO_UDP;
    header.ip6_hlim = hop_limit;
    header.ip6_src = std::bit_cast<in6_addr>(route.local);
    header.ip6_dst = std::bit_cast<in6_addr>(route.remote.ip);
    return header;
}

}  // namespace

std::optional<Datagram> read_frame(Bytes frame, const Station& self) {
    ether_header link{};
    Route route;
    udphdr header{};
    Bytes rest = frame;
    if (!take_header(rest, link)) return std::nullopt;
    const bool is_v4 = link.ether_type == htons(ETHERTYPE_IP);
    if (!(is_v4 ? take_ipv4(rest, route) : take_ipv6(rest, route, self))) return std::nullopt;
    if (!take_header(rest, header) || ntohs(header.len) != sizeof header + rest.size()) {
        return std::nullopt;
    }
    route.remote.port = ntohs(header.source);
    std::memcpy(route.next_hop.data(), link.ether_shost, ETH_ALEN);

    // Loopback is exempt from the limits for each address, so nobody outside may claim it.
    const bool can_answer =
        !route.remote.ip.is_loopback() && route.remote.port != 0 && (route.next_hop[0] & 1) == 0;
    if (!can_answer || !checksum_holds(route, header, rest)) return std::nullopt;
    return Datagram{rest, route};
}

Bytes write_frame(std::span<std::uint8_t> payload, const Route& route, const Station& self) {
    const std::size_t udp_bytes = sizeof(udphdr) + payload.size();
    udphdr header{};
    header.source = htons(self.port);
    header.dest = htons(route.remote.port);
    header.len = htons(static_cast<std::uint16_t>(udp_bytes));
    header.check = pseudo_header_sum(route, header).add_field(header).add(payload).checksum();
    if (header.check == 0) header.check = 0xFFFF;  // Zero would mean none.

    std::uint8_t* start = payload.data();
    prepend_header(start, header);
    const bool is_v4 = route.local.is_v4();
    if (is_v4) {
        prepend_header(start, ipv4_header_for(route, udp_bytes));
    } else {
        prepend_header(start, ipv6_header_for(route, udp_bytes));
    }
    prepend_header(start, htons(is_v4 ? ETHERTYPE_IP : ETHERTYPE_IPV6));
    prepend_header(start, self.mac);
    prepend_header(start, route.next_hop);
    return {start, payload.data() + payload.size()};
}

}  // namespace tickline::xdp
