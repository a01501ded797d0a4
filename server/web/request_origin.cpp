#include "server/web/request_origin.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <uriparser/Uri.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <sstream>

#include "net/host_port.hpp"

namespace tickline {
namespace {

std::optional<Ip> parse_ip(const std::string& text) {
    Ip ip = Ip::v4(0, 0, 0, 0);
    if (::inet_pton(AF_INET, text.c_str(), &ip.bytes[12]) == 1) return ip;
    if (::inet_pton(AF_INET6, text.c_str(), ip.bytes.data()) == 1) return ip;
    return std::nullopt;
}

// Some proxies, such as Azure's gateway, add the client's port.
std::optional<Ip> parse_hop(const std::string& text) try {
    return parse_ip(parse_host_port(text).host);
} catch (const std::invalid_argument&) {
    return std::nullopt;
}

}  // namespace

WebUrl::WebUrl(std::string_view text) {
    const std::string url = boost::trim_copy(std::string{text});
    const std::string refusal =
        fmt::format("{:?} is not a URL like https://example.org or http://10.0.0.2:7780", url);
    UriUriA uri;
    if (uriParseSingleUriA(&uri, url.c_str(), nullptr) != URI_SUCCESS)
        throw std::invalid_argument(refusal);
    const std::unique_ptr<UriUriA, decltype(&uriFreeUriMembersA)> owner{&uri, &uriFreeUriMembersA};
    const auto part = [](const UriTextRangeA& range) {
        return std::string{range.first, range.afterLast};
    };

    const std::string scheme = boost::to_lower_copy(part(uri.scheme));
    const std::string host = boost::to_lower_copy(part(uri.hostText));
    if ((scheme != "http" && scheme != "https") || host.empty() || uri.userInfo.first != nullptr ||
        uri.query.first != nullptr || uri.fragment.first != nullptr) {
        throw std::invalid_argument(refusal);
    }
    origin = scheme + "://" + (uri.hostData.ip6 != nullptr ? "[" + host + "]" : host);
    const std::string port = part(uri.portText);
    if (!port.empty() && port != (scheme == "http" ? "80" : "443")) {
        origin += fmt::format(":{}", parse_host_port(port).port);
    }
    path = "/";
    for (const UriPathSegmentA* segment = uri.pathHead; segment != nullptr;
         segment = segment->next) {
        if (const std::string name = part(segment->text); !name.empty()) path += name + "/";
    }
}

IpRange::IpRange(std::string_view text) {
    const std::string network = boost::trim_copy(std::string{text});
    const std::size_t slash = network.find('/');
    const std::optional<Ip> address = parse_ip(network.substr(0, slash));
    const unsigned most = network.find(':') == std::string::npos ? 32 : 128;
    unsigned given = most;
    bool good = address.has_value();
    if (slash != std::string::npos) {
        const char* end = network.data() + network.size();
        const auto [rest, error] = std::from_chars(network.data() + slash + 1, end, given);
        good = good && error == std::errc{} && rest == end && given <= most;
    }
    if (!good) {
        throw std::invalid_argument(
            fmt::format("{:?} is neither an IP address nor a network like 10.0.0.0/8", network));
    }
    ip = *address;
    bits = 128 - most + given;
}

bool IpRange::contains(const Ip& other) const {
    for (unsigned bit = 0; bit < bits; ++bit) {
        if (((ip.bytes[bit / 8] ^ other.bytes[bit / 8]) & (0x80 >> (bit % 8))) != 0) return false;
    }
    return true;
}

bool origin_is_allowed(const HttpRequest& request, const std::vector<std::string>& origins) {
    if (!request.headers.contains("origin")) return true;
    const auto matches = [origin = request.header("origin")](const std::string& allowed) {
        return boost::iequals(origin, allowed);
    };
    const std::string host = request.header("host");
    return matches("http://" + host) || matches("https://" + host) ||
           std::ranges::any_of(origins, matches) || std::ranges::count(origins, "*") != 0;
}

std::optional<Address> client_of(const HttpRequest& request, const std::vector<IpRange>& proxies) {
    Address client = request.peer;
    const auto holds_client = [&](const IpRange& proxy) { return proxy.contains(client.ip); };
    for (auto hops = entries_of(request.header("x-forwarded-for"));
         !hops.empty() && std::ranges::any_of(proxies, holds_client); hops.pop_back()) {
        const std::optional<Ip> ip = parse_hop(hops.back());
        if (!ip) return std::nullopt;
        client = {*ip, 0};
    }
    return client;
}

std::vector<std::string> entries_of(const std::string& header) {
    std::vector<std::string> entries;
    std::istringstream list{header};
    for (std::string entry; std::getline(list, entry, ',');) {
        entries.push_back(boost::trim_copy(entry));
    }
    return entries;
}

}  // namespace tickline
