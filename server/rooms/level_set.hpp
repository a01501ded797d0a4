#pragma once

#include <map>
#include <memory>
#include <string>

#include "tickline/detail/simulation.hpp"

namespace tickline {

// The levels that a server offers. A name from a client is only ever a key into this.
struct LevelSet {
    std::map<std::string, std::shared_ptr<const Level>, std::less<>> levels;
    std::string default_name;
    // The same files as older rules read them, for rooms that were recovered or moved with those.
    std::map<std::pair<std::string, const GameType*>, std::shared_ptr<const Level>> older = {};

    [[nodiscard]] std::shared_ptr<const Level> find(std::string_view name) const {
        const auto found = levels.find(name);
        return found != levels.end() ? found->second : nullptr;
    }

    [[nodiscard]] std::shared_ptr<const Level> find(const std::string& name,
                                                    const GameType& rules) const {
        if (auto level = find(name); level && &level->game() == &rules) return level;
        const auto found = older.find({name, &rules});
        return found != older.end() ? found->second : nullptr;
    }
};

}  // namespace tickline
