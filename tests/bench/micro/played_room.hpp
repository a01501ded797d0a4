#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tickline/games.hpp"

namespace tickline::bench {

// Ten seconds of bots' play, worked out beforehand so that a benchmark times none of it.
struct PlayedRoom {
    struct Moment {
        std::vector<PlayerInput> inputs;
        Scene scene;
        std::vector<Cue> cues;
    };

    PlayedRoom(const std::string& level_name, std::int64_t players);

    [[nodiscard]] std::unique_ptr<Simulation> start() const { return level->start(1); }

    std::shared_ptr<const Level> level;
    std::vector<Moment> moments;
};

}  // namespace tickline::bench
