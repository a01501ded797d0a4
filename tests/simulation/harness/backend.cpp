#include "tests/simulation/harness/backend.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace tickline::simulation {
namespace {

nlohmann::json events_after(const Feed& feed, std::size_t count) {
    return nlohmann::json::parse(feed.page(count, Feed::max_events)).at("events");
}

// Where a full disk has not taken a room's last events, recovery makes them up. A standby may have
// the real ones, with another tick and reason.
bool is_same_event(nlohmann::json one, nlohmann::json other) {
    const auto may_be_made_up = [](const nlohmann::json& event) {
        const std::string reason = event.value("reason", "");
        return reason == "room_closed" || reason.starts_with("The room ");
    };
    if (may_be_made_up(one) || may_be_made_up(other)) {
        for (const char* field : {"tick", "reason"}) one[field] = other[field];
    }
    return one == other;
}

}  // namespace

void Backend::poll(const std::string& server, const Feed& feed) {
    Reading& reading = readings_[server];
    if (feed.newest() == reading.lines.size()) return;
    for (nlohmann::json& event : events_after(feed, reading.lines.size())) {
        reading.lines.push_back(event.dump());
        event.erase("sequence");
        const auto id = event.at("id").get<std::string>();
        reading.ids.insert(id);
        const std::string& first = by_id_.try_emplace(id, event.dump()).first->second;
        if (first != event.dump() && !is_same_event(nlohmann::json::parse(first), event)) {
            throw Violation(fmt::format("{} tells {} after {}", server, event.dump(), first));
        }
        const auto type = event.at("type").get<std::string>();
        if (type == "joined") joined_.insert(event.at("player_id").get<std::string>());
        if (type == "left") left_.insert(event.at("player_id").get<std::string>());
        custody_.told(std::stoull(event.at("room_id").get<std::string>(), nullptr, 16), id,
                      event.at("tick").get<Tick>());
    }
}

void Backend::reread(const std::string& server, const Feed& feed) const {
    const auto reading = readings_.find(server);
    if (reading == readings_.end()) return;
    const std::vector<std::string>& lines = reading->second.lines;
    const nlohmann::json kept = events_after(feed, 0);
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (i >= kept.size() || kept[i].dump() != lines[i]) {
            throw Violation("the feed of " + server + " has taken back " + lines[i]);
        }
    }
}

std::size_t Backend::feeds_with(const std::string& id) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        readings_, [&](const auto& reading) { return reading.second.ids.contains(id); }));
}

void Backend::check_all_have_left() const {
    if (joined_.empty()) throw Violation("the feed has told of no join");
    for (const std::string& player : joined_) {
        if (!left_.contains(player))
            throw Violation("the feed never says that " + player + " left");
    }
}

}  // namespace tickline::simulation
