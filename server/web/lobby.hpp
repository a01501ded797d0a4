#pragma once

#include <mutex>
#include <string>

#include "server/workers/server.hpp"

namespace tickline {

// What the page shows before a join: the public rooms, and what a new room can be made of.
class Lobby {
public:
    static constexpr std::size_t max_rooms = 200;  // The fullest are listed.

    Lobby(Server& server, const RoomServiceSettings& settings)
        : server_(server),
          needs_token_(settings.check_token != nullptr),
          makes_rooms_(settings.create_on_join) {}

    // From any thread but a room's. However many ask, the rooms are asked once a second at most.
    std::string json();

private:
    [[nodiscard]] std::string survey() const;

    Server& server_;
    bool needs_token_;
    bool makes_rooms_;
    std::mutex mutex_;
    std::string json_;
    Time fresh_until_{};
};

}  // namespace tickline
