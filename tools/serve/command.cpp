#include "tools/serve/command.hpp"

#include "tools/serve/serve.hpp"

namespace tickline {

Command serve_command(const Games& games) {
    const auto settings = std::make_shared<ServeSettings>();
    ServeSettings& s = *settings;
    using Range = Option::Range;
    return {.name = "serve",
            .help = "Host rooms",
            .options =
                {{"--listen", &s.listen, "The UDP address to bind", "HOST:PORT"},
                 {"--http", &s.http, "The operator's HTTP address", "HOST:PORT"},
                 {"--data", &s.data, "Keys and recordings (default: the XDG state folder)", "DIR"},
                 {"--level", &s.level, "The level of new rooms: a file, or a level's name", "FILE"},
                 {"--levels", &s.level_folders, "More levels to offer", "DIR"},
                 {"--threads", &s.threads, "Threads that run rooms", "N", Range{1, 64}},
                 {"--max-rooms", &s.max_rooms, "Rooms at once", "N", Range{1, 100'000}},
                 {"--max-clients", &s.max_clients, "Clients at once", "N", Range{1, 1'000'000}},
                 {"--max-players", &s.max_players, "Players in a room", "N", Range{1, max_players}},
                 {"--keep-mb", &s.keep_mb, "Disk space for recordings", "MB", Range{1, 1e9}},
                 {"--keep-days", &s.keep_days, "Age at which recordings are deleted", "DAYS",
                  Range{0, 36'500}}},
            .run = [settings, games] { return serve(*settings, games); },
            .configurable = true};
}

}  // namespace tickline
