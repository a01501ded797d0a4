#pragma once

// What the targets for decrypted messages share. Random bytes almost never pass the FlatBuffers
// verifier, so these start from real messages and let the input damage them.

#include "server/rooms/room_service.hpp"
#include "sim/import/load_file.hpp"
#include "tests/fuzz/choices.hpp"
#include "tests/fuzz/games.hpp"
#include "tests/support/files.hpp"
#include "tickline/expect.hpp"

namespace tickline::message_fuzz {

inline constexpr std::array level_names{"ship", "caldera"};

inline RoomDependencies room_dependencies() {
    static const auto levels = [] {
        auto set = std::make_shared<LevelSet>();
        for (const std::string name : level_names) {
            const auto file = test::levels_dir() / (name + ".toml");
            set->levels[name] = load_level_file(fuzzed_games(), file).level;
        }
        set->default_name = level_names[0];
        return set;
    }();
    return {.levels = levels, .entropy = Entropy::from_seed(1)};
}

}  // namespace tickline::message_fuzz
