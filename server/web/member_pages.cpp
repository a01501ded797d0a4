#include "server/web/member_pages.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <boost/algorithm/string.hpp>

namespace tickline {
namespace {

std::string without_port(const std::string& address) {
    const std::size_t colon = address.rfind(':');
    return address.ends_with(']') ? address : address.substr(0, colon);
}

}  // namespace

// It reads a redirect as the page does.
void MemberPages::note(const Redirect& member) {
    if (!member.web_url.starts_with("ws")) return;
    std::string origin = "http" + member.web_url.substr(2);
    origin.resize(std::min(origin.size(), origin.find('/', origin.find("//") + 2)));
    boost::replace_first(origin, "//:", "//" + without_port(member.address) + ":");
    for (const std::string loopback : {"127.0.0.1", "[::1]", "localhost"}) {
        boost::replace_first(origin, "//" + loopback + ":", "//:");
    }
    boost::to_lower(origin);
    if (std::ranges::count(origins_, origin) != 0) return;
    if (origins_.size() == max_origins) origins_.pop_front();
    origins_.push_back(std::move(origin));
}

bool MemberPages::has_sent(const HttpRequest& request, Time now) {
    if (list_ && now >= next_listing_) {
        next_listing_ = now + listing_interval;
        try {
            for (const Redirect& member : list_()) note(member);
        } catch (const std::runtime_error& error) {
            spdlog::debug("web: the members cannot be listed: {}", error.what());
        }
    }
    const std::string origin = boost::to_lower_copy(request.header("origin"));
    const std::string own_host = boost::to_lower_copy(without_port(request.header("host")));
    const std::string hostless = boost::replace_first_copy(origin, "//" + own_host + ":", "//:");
    return std::ranges::any_of(
        origins_, [&](const std::string& known) { return known == origin || known == hostless; });
}

}  // namespace tickline
