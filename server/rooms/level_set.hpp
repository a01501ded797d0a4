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

    [[nodiscard]] std::shared_ptr<const Level> find(std::string_view name) const {
        const auto found = levels.find(name);
        return found != levels.end() ? found->second : nullptr;
    }

    // The rules that new rooms of a game get, or null.
    [[nodiscard]] const GameType* rules_of(std::string_view game) const {
        for (const auto& [name, level] : levels) {
            if (level->game().name == game) return &level->game();
        }
        return nullptr;
    }
};

}  // namespace tickline
