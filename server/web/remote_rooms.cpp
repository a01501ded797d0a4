#include "server/web/remote_rooms.hpp"

#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>

#include "server/rooms/names.hpp"

namespace tickline {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RoomCard, name, level, people, max_players,
                                                spectators, gathering, listed, locked)

namespace {

constexpr const char* lobby_topic = "lobby";

struct SharedCards {
    std::mutex mutex;
    Time fresh_until{};
    std::string text;
};

}  // namespace

// However many members ask, the rooms are asked twice a second at most.
void share_rooms(Cluster& cluster, Server& server) {
    cluster.answer(lobby_topic, [&server, cards = std::make_shared<SharedCards>()](const auto&) {
        const std::scoped_lock lock{cards->mutex};
        if (const Time now = std::chrono::steady_clock::now(); now >= cards->fresh_until) {
            nlohmann::json rooms = nlohmann::json::object();
            for (const RoomInfo& room : server.rooms()) {
                rooms[name_key(room.spec.name)] = RoomCard::of(room);
            }
            cards->text = rooms.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
            cards->fresh_until = now + std::chrono::milliseconds{500};
        }
        return cards->text;
    });
}

void RemoteRooms::refresh(Time now) try {
    std::map<MemberId, Question> earlier = std::exchange(questions_, {});
    for (const MemberInfo& member : cluster_.members()) {
        if (member.self || !member.reachable) continue;
        poll(member.id, questions_[member.id] = std::move(earlier[member.id]), now);
    }
    const std::scoped_lock lock{mutex_};
    std::erase_if(heard_, [&](const auto& entry) { return entry.second.when + room_memory < now; });
} catch (const std::runtime_error& error) {
    spdlog::debug("lobby: {}", error.what());
}

void RemoteRooms::poll(const MemberId& member, Question& question, Time now) try {
    if (question.answer.valid() &&
        question.answer.wait_for(Duration::zero()) == std::future_status::ready) {
        Heard heard{now, nlohmann::json::parse(question.answer.get())};
        const std::scoped_lock lock{mutex_};
        heard_[member] = std::move(heard);
    }
    if (now >= question.asked + (question.answer.valid() ? room_memory : period)) {
        question.asked = now;
        question.answer = cluster_.ask(member, lobby_topic, {});
    }
} catch (const std::exception& error) {
    spdlog::debug("lobby: member {}: {}", member, error.what());
}

std::vector<RoomCard> RemoteRooms::rooms() const {
    const std::scoped_lock lock{mutex_};
    std::vector<const Heard*> newest_first;
    newest_first.reserve(heard_.size());
    for (const auto& [member, heard] : heard_) newest_first.push_back(&heard);
    std::ranges::sort(newest_first, std::greater{}, &Heard::when);
    std::vector<RoomCard> cards;
    for (const Heard* heard : newest_first) {
        for (const auto& [key, card] : heard->rooms) cards.push_back(card);
    }
    return cards;
}

std::optional<RoomCard> RemoteRooms::room(const std::string& name) const {
    const std::string key = name_key(name);
    const std::scoped_lock lock{mutex_};
    const Heard* newest = nullptr;
    for (const auto& [member, heard] : heard_) {
        if (heard.rooms.contains(key) && (newest == nullptr || heard.when > newest->when)) {
            newest = &heard;
        }
    }
    return newest != nullptr ? std::optional{newest->rooms.at(key)} : std::nullopt;
}

}  // namespace tickline
