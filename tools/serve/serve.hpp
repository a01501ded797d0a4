#pragma once

#include <string>
#include <vector>

#include "server/core/host_settings.hpp"
#include "tickline/games.hpp"

namespace tickline {

struct ServeSettings {
    std::string listen = ":7777";
    std::string http = "127.0.0.1:7778";
    std::string data;
    std::string level = "arena";
    std::vector<std::string> level_folders;
    std::int64_t threads = 1;
    std::int64_t max_rooms = static_cast<std::int64_t>(HostSettings{}.max_rooms);
    std::int64_t max_clients = static_cast<std::int64_t>(HostSettings{}.max_clients);
    std::int64_t max_players = HostSettings{}.player_limit;
    std::int64_t keep_mb = 2048;
    double keep_days = 30;
};

// Runs until SIGINT or SIGTERM, and returns the exit status.
int serve(const ServeSettings& settings, const Games& games);

}  // namespace tickline
