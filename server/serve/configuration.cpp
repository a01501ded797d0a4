#include "server/serve/configuration.hpp"

#include <spdlog/spdlog.h>

#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>

#include "base/paths/resources.hpp"
#include "protocol/token/token.hpp"
#include "server/workers/usable_cores.hpp"

namespace tickline {
namespace {

// Runs `read`, and lays whatever it throws at the setting's door.
auto from_setting(const char* name, auto read) {
    try {
        return read();
    } catch (const std::exception& error) {
        throw UsageError(fmt::format("{}: {}", name, error.what()));
    }
}

std::string one_of(const char* name, const std::string& value,
                   std::initializer_list<std::string_view> allowed) {
    std::string lower = boost::to_lower_copy(value);
    if (std::ranges::count(allowed, lower) != 0) return lower;
    std::string listed;
    for (const std::string_view each : allowed)
        listed += fmt::format("{}{}", listed.empty() ? "" : ", ", each);
    throw UsageError(fmt::format("{}: {:?} is none of {}", name, value, listed));
}

// A secret that is short enough to guess is a mistake, not a choice.
std::string long_enough(const char* name, const std::string& secret) {
    constexpr std::size_t min_secret_bytes = 16;
    if (secret.empty() || secret.size() >= min_secret_bytes) return secret;
    throw UsageError(fmt::format("{}: needs at least {} characters", name, min_secret_bytes));
}

// A trial, in silence: the server reads the levels again once its log is set up.
void check_default_level(const ServerOptions& server) {
    if (server.default_level.empty()) return;
    const spdlog::level::level_enum log_level = spdlog::default_logger()->level();
    spdlog::default_logger()->set_level(spdlog::level::off);
    from_setting("--level", [&] {
        const LevelFolders trial{server.games, server.level_folders, server.default_level};
    });
    spdlog::default_logger()->set_level(log_level);
}

void fit_to_machine(ServerOptions& server, const ServeSettings& settings) {
    const double cores = usable_cores();
    const std::size_t threads =
        settings.threads > 0 ? static_cast<std::size_t>(settings.threads)
                             : std::min(static_cast<std::size_t>(std::ceil(cores)), max_threads);
    server.listen.count = threads;
    server.service.max_clients = settings.max_clients > 0
                                     ? static_cast<std::size_t>(settings.max_clients)
                                     : RoomServiceSettings{}.max_clients * threads;
    server.max_load = settings.max_load > 0
                          ? settings.max_load
                          : default_max_load * std::min(1.0, cores / static_cast<double>(threads));
}

RoomServiceSettings service_settings(const ServeSettings& settings) {
    RoomServiceSettings service{
        .max_rooms = static_cast<std::size_t>(settings.max_rooms),
        .max_clients_per_address = static_cast<std::size_t>(settings.max_clients_per_address),
        .exempt_loopback = !settings.limit_loopback,
        .player_name = {static_cast<std::size_t>(settings.max_name_length),
                        static_cast<std::size_t>(settings.max_name_bytes)},
        .player_limit = static_cast<std::uint16_t>(settings.max_players),
        .create_on_join = !settings.no_create_on_join};
    if (long_enough("--token-secret", settings.token_secret).empty()) return service;
    service.check_token = [secret = settings.token_secret, audience = settings.token_audience](
                              std::string_view token) -> std::variant<Admission, std::string> {
        const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
        const auto verdict = verify_token(token, secret, now, audience);
        const auto* claims = std::get_if<TokenClaims>(&verdict);
        if (claims == nullptr) return std::get<std::string>(verdict);
        return Admission{claims->room, claims->player, claims->spectator, claims->name,
                         claims->data};
    };
    return service;
}

}  // namespace

Configuration::Configuration(const ServeSettings& settings, const Games& games)
    : log{one_of("--log-format", settings.log_format, {"text", "json"}) == "json",
          one_of("--log-level", settings.log_level, {"debug", "info", "warning", "error"})},
      admin_token(long_enough("--admin-token", settings.admin_token)) {
    // It has to travel in a header.
    if (!std::ranges::all_of(admin_token, [](char each) { return each > ' ' && each <= '~'; })) {
        throw UsageError("--admin-token: may hold only visible ASCII characters, and no space");
    }
    const std::chrono::duration<double, std::chrono::days::period> keep_days{settings.keep_days};
    store = {.data_dir =
                 settings.data.empty() ? default_data_dir() : std::filesystem::path{settings.data},
             .retention = {static_cast<std::uint64_t>(settings.keep_mb) << 20},
             .warn = [](const std::string& text) { spdlog::warn("{}", text); },
             .record = !settings.no_record};
    if (settings.keep_days >= 0)
        store.retention.max_age = std::chrono::ceil<std::chrono::seconds>(keep_days);

    server.games = games;
    server.listen.xdp_interface = settings.xdp;
    server.listen.address =
        from_setting("--listen", [&] { return resolve(parse_host_port(settings.listen)); });
    server.service = service_settings(settings);
    server.handshakes.per_source_per_second =
        static_cast<std::uint32_t>(settings.handshakes_per_address);
    server.handshakes.exempt_loopback = !settings.limit_loopback;
    fit_to_machine(server, settings);
    server.default_level = settings.level;
    server.level_folders = {resource_dir() / "levels"};
    server.art_folder = resource_dir() / "assets";
    for (const std::string& folder : settings.level_folders) {
        if (!std::filesystem::is_directory(folder)) {
            throw UsageError(fmt::format("--levels: {:?} is not a folder", folder));
        }
        server.level_folders.emplace_back(folder);
    }
    check_default_level(server);

    if (!settings.public_address.empty()) {
        // Port 0 stands for the bound one.
        public_address = from_setting("--public-address",
                                      [&] { return parse_host_port(settings.public_address, 0); });
        if (public_address->host.empty()) throw UsageError("--public-address: needs a host");
    }
    if (boost::to_lower_copy(settings.http) != "off") {
        constexpr std::uint16_t default_http_port = 7778;
        http = from_setting("--http", [&] {
            HostPort where = parse_host_port(settings.http, default_http_port);
            // A port alone must not open the operator's routes to the network; ":PORT" does.
            if (where.host.empty() && settings.http.find(':') == std::string::npos) {
                where.host = "127.0.0.1";
            }
            return resolve(where);
        });
    }
}

}  // namespace tickline
