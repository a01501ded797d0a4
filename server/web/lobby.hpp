#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "server/web/remote_rooms.hpp"
#include "server/workers/server.hpp"

namespace tickline {

// What the page shows before a join. Call it from any thread but a room's.
class Lobby {
public:
    static constexpr std::size_t max_rooms = 200;  // The fullest are listed.

    Lobby(Server& server, const RoomServiceSettings& settings, const RemoteRooms* remote)
        : server_(server),
          remote_(remote),
          needs_token_(settings.check_token != nullptr),
          makes_rooms_(settings.create_on_join) {}

    // JSON: the public rooms, and what a new room can be made of. However many ask, the rooms are
    // asked once a second at most.
    std::string listing();
    // JSON: what someone who knows a room's name may know of it. `page` is passed on, unless empty.
    [[nodiscard]] std::string invitation(const std::string& room, const std::string& page) const;
    // See level_picture. Nothing if the last listing had no such level, or its game fails.
    std::optional<std::string> picture(const std::string& level);

private:
    struct Picture {
        std::shared_ptr<const Level> of;
        std::optional<std::string> bytes;
    };

    void refresh();
    [[nodiscard]] std::vector<RoomCard> rooms() const;

    Server& server_;
    const RemoteRooms* remote_;  // Null for a server that is alone.
    bool needs_token_;
    bool makes_rooms_;
    std::mutex mutex_;
    Time fresh_until_{};
    std::string listing_;
    LevelSet levels_;
    std::map<std::string, Picture> pictures_;
};

}  // namespace tickline
