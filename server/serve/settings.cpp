#include "server/serve/settings.hpp"

namespace tickline {

std::vector<Option> serve_options(ServeSettings& settings) {
    ServeSettings& s = settings;
    using Range = Option::Range;
    return {
        {"--listen", &s.listen, "The UDP address to bind", "HOST:PORT"},
        {"--public-address", &s.public_address, "The UDP address that players use, if it differs",
         "HOST:PORT"},
        {"--xdp", &s.xdp, "Bypass the kernel with AF_XDP on this network interface", "INTERFACE"},
        {"--http", &s.http, "The operator's HTTP address, or \"off\"", "HOST:PORT"},
        {"--data", &s.data, "Keys and recordings (default: in the XDG state folder)", "DIR"},
        {"--level", &s.level, "The level of new rooms: a file, or a level's name", "FILE"},
        {"--levels", &s.level_folders, "A folder of levels to offer beside the bundled ones",
         "DIR"},
        {"--threads", &s.threads, "Threads that run rooms (default: one for each usable core)", "N",
         Range{1, max_threads}},
        {"--max-rooms", &s.max_rooms, "Rooms at once", "N", Range{1, 100'000}},
        {"--max-clients", &s.max_clients,
         "Players and spectators at once (default: 4096 for each thread)", "N",
         Range{1, 1'000'000}},
        {"--max-players", &s.max_players, "Players in a room", "N", Range{1, max_players}},
        {"--max-name-length", &s.max_name_length, "Characters in a player's name", "N",
         Range{1, 128}},
        {"--max-name-bytes", &s.max_name_bytes, "Bytes that those may take", "N", Range{1, 1024}},
        {"--max-clients-per-address", &s.max_clients_per_address, "Clients from one IP address",
         "N", Range{1, 1'000'000}},
        {"--handshakes-per-address", &s.handshakes_per_address,
         "Handshakes a second from one IP address", "N", Range{1, 100'000}},
        {"--limit-loopback", &s.limit_loopback, "Apply those two limits to loopback too"},
        {"--max-load", &s.max_load,
         "Share of a core past which a thread refuses joins (default: 0.9 of what it can get)",
         "SHARE", Range{0.01, 2}},
        {"--no-create-on-join", &s.no_create_on_join, "Only the HTTP API makes rooms"},
        {"--admin-token", &s.admin_token,
         "The HTTP API's bearer token (default: made and kept in --data)", "TOKEN"},
        {"--token-secret", &s.token_secret, "Admit only joins with a token signed with this",
         "SECRET"},
        {"--token-audience", &s.token_audience, "What a token's `aud` has to name, if it has one",
         "TEXT"},
        {"--no-record", &s.no_record, "No recordings, and so no recovery"},
        {"--keep-mb", &s.keep_mb, "Disk space for recordings", "MB", Range{1, 1e9}},
        {"--keep-days", &s.keep_days, "Delete recordings at this age (default: never)", "DAYS",
         Range{0, 36'500}},
        {"--log-format", &s.log_format, "text or json", "FORMAT"},
        {"--log-level", &s.log_level, "debug, info, warning or error", "LEVEL"},
    };
}

}  // namespace tickline
