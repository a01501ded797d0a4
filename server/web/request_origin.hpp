#pragma once

// Where a request comes from: which page, and which address behind any proxies.

#include <optional>
#include <string>
#include <vector>

#include "server/http/message.hpp"

namespace tickline {

struct WebUrl {
    // Takes http(s)://HOST[:PORT][/PATH]. Throws std::invalid_argument with a message for the user.
    explicit WebUrl(std::string_view text);

    [[nodiscard]] std::string page() const { return origin + path; }
    [[nodiscard]] std::string socket() const { return "ws" + page().substr(4) + "play"; }

    std::string origin;  // As a browser writes it: in lower case, and without a default port.
    std::string path;    // Begins and ends with a slash.
};

struct IpRange {
    // Takes an IP address, or ADDRESS/BITS. Throws std::invalid_argument likewise.
    explicit IpRange(std::string_view text);

    [[nodiscard]] bool contains(const Ip& other) const;

    Ip ip;
    unsigned bits = 128;
};

// True for the server's own page, for one of `origins` or any if that holds "*", and for a client
// that is no browser.
bool origin_is_allowed(const HttpRequest& request, const std::vector<std::string>& origins);

// The last address in X-Forwarded-For that is not one of `proxies`, if one of them has sent the
// request: anything before it is the client's own claim. Nothing if a proxy has written nonsense.
std::optional<Address> client_of(const HttpRequest& request, const std::vector<IpRange>& proxies);

// The entries of a header that is a list, without the spaces around them.
std::vector<std::string> entries_of(const std::string& header);

}  // namespace tickline
