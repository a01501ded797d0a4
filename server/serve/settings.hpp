#pragma once

#include <string>
#include <vector>

#include "base/cli/command.hpp"
#include "protocol/channel/settings.hpp"
#include "protocol/token/token.hpp"
#include "server/journal/settings.hpp"
#include "server/rooms/room_service_settings.hpp"

namespace tickline {

inline constexpr std::size_t max_threads = 64;

// The settings of `serve`, in the types that flags have. docs/hosting.md describes each.
struct ServeSettings {
    std::string listen = ":7777";
    std::string public_address;
    std::string xdp;
    std::string http = "127.0.0.1:7778";
    std::string data;
    std::string level;
    std::vector<std::string> level_folders;
    std::int64_t threads = 0;  // Here and in the limits, 0 follows the machine.

    std::int64_t max_rooms = static_cast<std::int64_t>(RoomServiceSettings{}.max_rooms);
    std::int64_t max_clients = 0;
    std::int64_t max_players = RoomServiceSettings{}.player_limit;
    std::int64_t max_name_length =
        static_cast<std::int64_t>(RoomServiceSettings{}.player_name.characters);
    std::int64_t max_name_bytes =
        static_cast<std::int64_t>(RoomServiceSettings{}.player_name.bytes);
    std::int64_t max_clients_per_address =
        static_cast<std::int64_t>(RoomServiceSettings{}.max_clients_per_address);
    std::int64_t handshakes_per_address = HandshakeLimits{}.per_source_per_second;
    bool limit_loopback = false;
    double max_load = 0;
    bool no_create_on_join = false;

    std::string admin_token;
    std::string token_secret;
    std::string token_audience{default_audience};

    bool no_record = false;
    std::int64_t keep_mb = static_cast<std::int64_t>(Retention{}.max_bytes >> 20);
    double keep_days = -1;  // Not given.

    std::string log_format = "text";
    std::string log_level = "info";
};

std::vector<Option> serve_options(ServeSettings& settings);

}  // namespace tickline
