#include "tests/simulation/harness/backend.hpp"

#include <nlohmann/json.hpp>

namespace tickline::simulation {
namespace {

nlohmann::json events_after(const Feed& feed, std::size_t count) {
    const std::string page = feed.page(count, Feed::max_events);
    // Most polls bring nothing, and parsing those would be much of a run's time.
    if (page.starts_with(R"({"events":[])")) return nlohmann::json::array();
    return nlohmann::json::parse(page).at("events");
}

}  // namespace

void Backend::poll(const std::string& server, const Feed& feed) {
    std::vector<std::string>& read = read_[server];
    for (nlohmann::json& event : events_after(feed, read.size())) {
        read.push_back(event.dump());
        event.erase("sequence");
        const auto id = event.at("id").get<std::string>();
        if (by_id_.try_emplace(id, event.dump()).first->second != event.dump()) {
            throw Violation("the event " + id + " has come again with other content");
        }
        const auto type = event.at("type").get<std::string>();
        if (type == "joined") joined_.insert(event.at("player_id").get<std::string>());
        if (type == "left") left_.insert(event.at("player_id").get<std::string>());
        custody_.told(std::stoull(event.at("room_id").get<std::string>(), nullptr, 16),
                      event.at("tick").get<Tick>());
    }
}

void Backend::reread(const std::string& server, const Feed& feed) const {
    const auto read = read_.find(server);
    if (read == read_.end()) return;
    const nlohmann::json kept = events_after(feed, 0);
    for (std::size_t i = 0; i < read->second.size(); ++i) {
        if (i >= kept.size() || kept[i].dump() != read->second[i]) {
            throw Violation("the feed of " + server + " has taken back " + read->second[i]);
        }
    }
}

void Backend::check_all_have_left() const {
    if (joined_.empty()) throw Violation("the feed has told of no join");
    for (const std::string& player : joined_) {
        if (!left_.contains(player))
            throw Violation("the feed never says that " + player + " left");
    }
}

}  // namespace tickline::simulation
