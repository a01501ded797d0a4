#include "server/web/lobby.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "server/web/level_picture.hpp"

namespace tickline {
namespace {

using nlohmann::json;

std::string text_of(const json& value) {
    return value.dump(-1, ' ', false, json::error_handler_t::replace);
}

json card_json(const RoomCard& room) {
    return {{"name", room.name},
            {"level", room.level},
            {"players", room.people.size()},
            {"max_players", room.max_players},
            {"spectators", room.spectators},
            {"gathering", room.gathering}};
}

// A room that not everybody may enter is not public, and neither is its name.
json public_rooms(std::vector<RoomCard> rooms) {
    std::erase_if(rooms, [](const RoomCard& room) { return !room.listed || room.locked; });
    std::ranges::sort(rooms, {}, [](const RoomCard& room) {
        return std::pair{-std::ssize(room.people), std::string_view{room.name}};
    });
    rooms.resize(std::min(rooms.size(), Lobby::max_rooms));
    json cards = json::array();
    for (const RoomCard& room : rooms) cards.push_back(card_json(room));
    return cards;
}

json invitation_to(const RoomCard& room) {
    if (room.locked) return {{"name", room.name}, {"level", room.level}, {"locked", true}};
    json card = card_json(room);
    card["locked"] = false;
    card["names"] = room.people;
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
    listing_ = text_of({{"rooms", needs_token_ ? json::array() : public_rooms(rooms())},
                        {"levels", names},
                        {"about_levels", about},
                        {"needs_token", needs_token_},
                        {"makes_rooms", makes_rooms_}});
    fresh_until_ = std::chrono::steady_clock::now() + std::chrono::seconds{1};
}

std::vector<RoomCard> Lobby::rooms() const {
    std::vector<RoomCard> cards;
    std::set<std::string> names;
    const auto add = [&](RoomCard card) {
        if (names.insert(card.name).second) cards.push_back(std::move(card));
    };
    for (const RoomInfo& room : server_.rooms()) add(RoomCard::of(room));
    if (remote_ != nullptr) {
        for (RoomCard& card : remote_->rooms()) add(std::move(card));
    }
    return cards;
}

std::string Lobby::invitation(const std::string& room, const std::string& page) const {
    json answer{{"room", nullptr}};
    if (!page.empty()) answer["page"] = page;
    if (needs_token_) return text_of(answer);
    const std::optional<RoomInfo> found = server_.ask_room(
        room, [room](RoomService& service, Time) { return service.inspect(room); });
    std::optional<RoomCard> card;
    if (found) {
        card = RoomCard::of(*found);
    } else if (remote_ != nullptr) {
        card = remote_->room(room);
    }
    if (card) answer["room"] = invitation_to(*card);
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
