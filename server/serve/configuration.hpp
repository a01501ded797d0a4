#pragma once

#include "net/host_port.hpp"
#include "server/journal/store.hpp"
#include "server/serve/settings.hpp"
#include "server/workers/logging.hpp"
#include "server/workers/server.hpp"

namespace tickline {

// The settings as each part of the server wants them.
struct Configuration {
    // Throws a UsageError that names the setting at fault. Nothing has been touched by then.
    Configuration(const ServeSettings& settings, const Games& games);

    LogOptions log;
    StoreOptions store;
    ServerOptions server;  // Without the key and the journal, which come from the data folder.
    std::optional<HostPort> public_address;
    bool public_address_is_for_players = false;    // Only: Agones maps no port for other members.
    std::optional<std::uint16_t> public_web_port;  // Where Agones maps the page's port to.
    std::optional<Address> http;
    std::string admin_token;
    std::string needs_moves;  // The flag, if any, that works only with moves.
    bool clustered = false;
    std::optional<HostPort>
        member_address;  // Where other members reach this one. Port 0 is its own.
};

}  // namespace tickline
