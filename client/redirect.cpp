#include "client/redirect.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace tickline {
namespace {

bool made_of(std::string_view text, std::string_view characters) {
    return text.find_first_not_of(characters) == std::string_view::npos;
}

// With IPv6 in brackets. It takes the forms of parse_host_port, which has to stay out of the core.
std::string host_in(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    if (made_of(text, "0123456789")) return {};
    if (text.starts_with('[')) return std::string{text.substr(0, text.find(']') + 1)};
    if (text.find(':') != text.rfind(':')) return '[' + std::string{text} + ']';
    return std::string{text.substr(0, text.find(':'))};
}

bool names_own_machine(std::string_view host) {
    return host.empty() || equal_ignoring_case(host, "localhost") || host == "0.0.0.0" ||
           (host.starts_with("127.") && made_of(host, "0123456789.")) || host == "[::1]" ||
           host == "[::]" || host.starts_with("[::ffff:127.");
}

}  // namespace

std::string redirect_target(std::string_view address, std::string_view server, bool by_loopback) {
    const std::string named = host_in(address);
    const std::string reached = host_in(server);
    const bool local = by_loopback || names_own_machine(reached);
    if (!named.empty() && (local || !names_own_machine(named))) return std::string{address};

    const bool has_port = address.size() > named.size();
    const std::string_view port = address.substr(address.rfind(':') + 1);
    return has_port ? reached + ':' + std::string{port} : reached;
}

}  // namespace tickline
