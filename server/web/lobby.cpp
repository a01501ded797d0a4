#include "server/web/lobby.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace tickline {

std::string Lobby::json() {
    const std::scoped_lock lock(mutex_);
    if (std::chrono::steady_clock::now() >= fresh_until_) {
        json_ = survey();
        fresh_until_ = std::chrono::steady_clock::now() + std::chrono::seconds{1};
    }
    return json_;
}

std::string Lobby::survey() const {
    // A room that not everybody may enter is not public, and neither is its name.
    std::vector<RoomInfo> open = needs_token_ ? std::vector<RoomInfo>{} : server_.rooms();
    std::erase_if(open,
                  [](const RoomInfo& room) { return !room.spec.listed || room.spec.password; });
    std::ranges::sort(open, {}, [](const RoomInfo& room) {
        return std::pair{-std::ssize(room.players), std::string_view{room.spec.name}};
    });
    open.resize(std::min(open.size(), max_rooms));
    nlohmann::json rooms = nlohmann::json::array();
    for (const RoomInfo& room : open) {
        rooms.push_back({{"name", room.spec.name},
                         {"level", room.level_name},
                         {"players", room.players.size()},
                         {"max_players", room.spec.player_limit},
                         {"spectators", room.spectators}});
    }

    // The default comes first.
    const std::vector<std::string> levels = server_.ask(0, [](RoomService& service, Time) {
        std::vector<std::string> names{service.levels().default_name};
        for (const auto& [name, level] : service.levels().levels) {
            if (name != names.front()) names.push_back(name);
        }
        return names;
    });
    const nlohmann::json lobby{{"rooms", rooms},
                               {"levels", levels},
                               {"needs_token", needs_token_},
                               {"makes_rooms", makes_rooms_}};
    return lobby.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace tickline
