#pragma once

#include <vector>

#include "tickline/detail/simulation.hpp"

namespace tickline::testing {

// Made-up players. Each comes and goes, and changes between the game's bot, which gets somewhere,
// and random input, which does what no bot would.
class Crowd {
public:
    Crowd(const GameType& game, Slot first, std::size_t count, std::uint32_t seed);

    // The inputs of the step that follows `scene`.
    std::vector<PlayerInput> next(const Scene& scene);

private:
    struct Member {
        Slot slot = 0;
        bool present = false;
        bool by_bot = true;
        Bot bot;
        Input input = {};
    };

    bool once_in_seconds(std::uint32_t seconds);
    Input random_input(const Scene& scene, Slot slot);

    const GameType& game_;
    Random random_;
    std::vector<Member> members_;
};

}  // namespace tickline::testing
