#include "render-client/known_servers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "base/paths/admin_access.hpp"
#include "base/text.hpp"
#include "net/host_port.hpp"

namespace tickline::render {

std::string canonical_server(const std::string& server) {
    HostPort where = parse_host_port(server);
    if (where.host.ends_with('.')) where.host.pop_back();
    if (where.host.empty()) where.host = "localhost";
    if (is_numeric(where.host)) return to_string(resolve(where));
    for (char& letter : where.host) letter = std::tolower(letter, std::locale::classic());
    return to_string(where);
}

std::vector<std::pair<std::string, Fingerprint>> KnownServers::read() const {
    constexpr std::size_t max_bytes = 1 << 20;
    std::vector<std::pair<std::string, Fingerprint>> known;
    if (!std::filesystem::exists(file_)) return known;
    std::uint32_t number = 0;
    try {
        const std::string text = read_text_file(file_, max_bytes);
        std::istringstream lines{std::string{checked_text(text, max_bytes)}};
        for (std::string line; ++number, std::getline(lines, line);) {
            std::istringstream words{line};
            std::string server;
            std::string rest;
            if (!(words >> server)) continue;
            std::getline(words, rest);
            const std::optional<Fingerprint> key = parse_fingerprint(rest);
            if (!key) throw std::invalid_argument("expected HOST:PORT and a fingerprint");
            known.emplace_back(canonical_server(server), *key);
        }
    } catch (const TextError& error) {
        throw std::runtime_error(error.located(file_.string()));
    } catch (const std::invalid_argument& error) {
        throw std::runtime_error(TextError{number, error.what()}.located(file_.string()));
    }
    return known;
}

std::optional<Fingerprint> KnownServers::find(const std::string& server) const {
    const std::string name = canonical_server(server);
    for (const auto& [each, key] : read()) {
        if (each == name) return key;
    }
    return std::nullopt;
}

void KnownServers::remember(const std::string& server, const Fingerprint& key) const {
    const std::string name = canonical_server(server);
    auto known = read();
    std::erase_if(known, [&](const auto& each) { return each.first == name; });
    if (known.size() >= max_servers) known.erase(known.begin());
    std::string text;
    for (const auto& [each, its_key] : known) {
        text += fmt::format("{} {}\n", each, to_string(its_key));
    }
    std::filesystem::create_directories(file_.parent_path());
    write_private(file_, fmt::format("{}{} {}", text, name, to_string(key)));
}

}  // namespace tickline::render
