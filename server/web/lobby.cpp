#include "server/web/lobby.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "server/web/level_picture.hpp"

namespace tickline {
namespace {

using nlohmann::json;

std::string text_of(const json& value) {
    return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

// A bot makes way for a person, and so takes up no seat.
std::ptrdiff_t people_in(const RoomInfo& room) {
    return std::ranges::count(room.players, false, &RoomInfo::Member::bot);
}

json card_of(const RoomInfo& room) {
    return {{"name", room.spec.name},        {"level", room.level_name},
            {"players", people_in(room)},    {"max_players", room.spec.player_limit},
            {"spectators", room.spectators}, {"gathering", room.party.gathers()}};
}

// A room that not everybody may enter is not public, and neither is its name.
json public_rooms(std::vector<RoomInfo> rooms) {
    std::erase_if(rooms,
                  [](const RoomInfo& room) { return !room.spec.listed || room.spec.password; });
    std::ranges::sort(rooms, {}, [](const RoomInfo& room) {
        return std::pair{-people_in(room), std::string_view{room.spec.name}};
    });
    rooms.resize(std::min(rooms.size(), Lobby::max_rooms));
    json cards = json::array();
    for (const RoomInfo& room : rooms) cards.push_back(card_of(room));
    return cards;
}

json invitation_to(const RoomInfo& room) {
    if (room.spec.password) {
        return {{"name", room.spec.name}, {"level", room.level_name}, {"locked", true}};
    }
    json card = card_of(room);
    card["locked"] = false;
    card["names"] = json::array();
    for (const RoomInfo::Member& member : room.players) {
        if (!member.bot) card["names"].push_back(member.name);
    }
    return card;
}

}  // namespace

std::string Lobby::listing() {
    const std::scoped_lock lock(mutex_);
    refresh();
    return listing_;
}

void Lobby::refresh() {
    if (std::chrono::steady_clock::now() < fresh_until_) return;
    levels_ = server_.ask(0, [](RoomService& service, Time) { return service.levels(); });
    std::erase_if(pictures_,
                  [&](const auto& entry) { return levels_.find(entry.first) != entry.second.of; });

    std::vector<std::string> names{levels_.default_name};
    json about = json::object();
    for (const auto& [name, level] : levels_.levels) {
        if (name != names.front()) names.push_back(name);
        about[name] = {{"game", level->game().name},
                       {"title", level->stage().title},
                       {"description", level->stage().description}};
    }
    listing_ = text_of({{"rooms", needs_token_ ? json::array() : public_rooms(server_.rooms())},
                        {"levels", names},
                        {"about_levels", about},
                        {"needs_token", needs_token_},
                        {"makes_rooms", makes_rooms_}});
    fresh_until_ = std::chrono::steady_clock::now() + std::chrono::seconds{1};
}

std::string Lobby::invitation(const std::string& room, const std::string& page) const {
    json answer{{"room", nullptr}};
    if (!page.empty()) answer["page"] = page;
    if (needs_token_) return text_of(answer);
    const std::optional<RoomInfo> found = server_.ask_room(
        room, [room](RoomService& service, Time) { return service.inspect(room); });
    if (found) answer["room"] = invitation_to(*found);
    return text_of(answer);
}

std::optional<std::string> Lobby::picture(const std::string& level) {
    const std::scoped_lock lock(mutex_);
    refresh();
    const std::shared_ptr<const Level> found = levels_.find(level);
    if (!found) return std::nullopt;
    Picture& picture = pictures_[level];
    if (std::exchange(picture.of, found) != found) {
        try {
            picture.bytes = level_picture(*found);
        } catch (const std::exception& error) {
            spdlog::warn("The level {} has no picture: {}", level, error.what());
        }
    }
    return picture.bytes;
}

}  // namespace tickline
