#pragma once

// What the targets for decrypted messages share. Random bytes almost never pass the FlatBuffers
// verifier, so these start from real messages and let the input damage them.

#include <algorithm>
#include <vector>

#include "server/core/host.hpp"
#include "sim/expect.hpp"
#include "sim/level/load.hpp"
#include "tests/fuzz/games.hpp"
#include "tests/support/files.hpp"

namespace tickline::message_fuzz {

using Buffer = std::vector<std::uint8_t>;

inline constexpr std::array level_names{"ship", "caldera"};

// The input as a supply of choices, which are all zero once it has run out.
class Choices {
public:
    explicit Choices(Bytes input) : in_(input) {}

    template <class T = std::uint8_t>
    T take() {
        T value{};
        in_(value);
        return value;
    }
    [[nodiscard]] bool left() const { return in_.ok(); }

private:
    StateReader in_;
};

inline void damage(Buffer& message, Choices& choices) {
    enum Kind : std::uint8_t { overwrite = 1, add, cut, replace, kinds };
    const unsigned choice = choices.take();
    const unsigned kind = choice % kinds;
    if (kind == 0 || message.empty()) return;
    const std::size_t place = choices.take<std::uint16_t>() % message.size();
    const std::size_t count = 1 + (choice / kinds % 8);
    if (kind == cut) message.resize(place);
    if (kind == add) message[place] = static_cast<std::uint8_t>(message[place] + choices.take());
    if (kind == overwrite) {
        for (std::size_t i = place; i < std::min(place + count, message.size()); ++i) {
            message[i] = choices.take();
        }
    }
    if (kind == replace) {
        message.resize(count * 8);
        for (std::uint8_t& byte : message) byte = choices.take();
    }
}

inline HostServices host_services() {
    static const auto levels = [] {
        auto set = std::make_shared<LevelSet>();
        for (const std::string name : level_names) {
            const auto file = test::source_dir() / "levels" / (name + ".toml");
            set->levels[name] = load_level_file(fuzzed_games(), file).level;
        }
        set->default_name = level_names[0];
        return set;
    }();
    return {.levels = levels, .entropy = Entropy::from_seed(1)};
}

}  // namespace tickline::message_fuzz
