#pragma once

// Checks the promises on which replay, recovery, moves and prediction rest. It needs no test
// framework:
//
//     const auto fault = tickline::check_determinism(games, "levels/ring.toml");
//     if (fault) std::cerr << fault->message << '\n';

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tickline/games.hpp"

namespace tickline {

struct GameFault {
    enum class Kind : std::uint8_t {
        bad_level,          // The level does not load, or the settings are refused.
        broken_rule,        // The game throws, or names a sprite or sound that its stage lacks.
        not_deterministic,  // The same start and inputs give another world, scene or events.
        world_not_saved,    // A world that is saved and loaded goes another way.
        view_not_saved,     // So does a player's exact view.
        view_gives_away,    // An exact view holds an entity that is hidden from its player.
    };

    Kind kind = Kind::bad_level;
    Tick tick = 0;        // The first on which it shows; 0 is before any step.
    std::string message;  // Names the tick, the seed, what differs and the usual causes.
};

struct DeterminismOptions {
    Tick ticks = 60 * ticks_per_second;  // From 1 to 1,000,000. A fault that needs more is missed.
    std::size_t players = 4;    // From 1 to max_players. They come and go, as far as seats allow.
    std::uint32_t seed = 1;     // Of the world and the inputs.
    std::string settings = {};  // The room's, such as "bots=4, mode=night".
    std::vector<Joiner> joiners = {};  // Who tries to join. Without any, "Player N" with no data.
    std::vector<std::string> commands = {};  // Sent besides those of the bot and of the buttons.
};

// Plays the level with the game's bot and with random input, and returns the first fault.
// Throws std::invalid_argument if an option is out of range.
[[nodiscard]] std::optional<GameFault> check_determinism(const Games& games,
                                                         const std::filesystem::path& level,
                                                         const DeterminismOptions& options = {});

}  // namespace tickline
