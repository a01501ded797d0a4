#pragma once

#include <string>
#include <vector>

#include "games/platformer/rules.hpp"
#include "sim/level/load.hpp"

namespace tickline::platformer {

LoadedLevel load_text(const std::string& text);
std::string complaints(const LoadedLevel& loaded);
Level parse(const std::string& text);  // Throws if there is any complaint.
std::string bundled(const std::string& name);

// A strict level of four screens. Unless `keys` say otherwise, players start on the floor at x = 16
// and the exit is out of reach.
Level level_with(const std::string& keys);

std::vector<std::uint8_t> saved(const World& world);

constexpr Input holding(auto... buttons) {
    Input input;
    (input.hold(buttons), ...);
    return input;
}

// A world with its players' held buttons and all that its steps have reported.
struct Match {
    explicit Match(Level played, Slot players = 1, std::uint32_t seed = 1);

    void join(Slot slot);
    void leave(Slot slot);
    void hold(Input input, Slot slot = 0);
    void run(int ticks = 1);
    // Gives the number of ticks that it took, or -1 after a minute of play.
    int run_until(const auto& condition) {
        for (int ticks = 1; ticks <= 60 * ticks_per_second; ++ticks) {
            run();
            if (condition()) return ticks;
        }
        return -1;
    }
    // Puts a player at rest with the frame's left edge at x.
    void put(float x, float feet, Slot slot = 0);

    Player& player(Slot slot = 0);
    Body& body(Slot slot = 0) { return player(slot).body; }
    Tally& tally(Slot slot = 0) { return player(slot).tally; }
    [[nodiscard]] int heard(Sound sound) const;
    [[nodiscard]] Scene scene() const;
    [[nodiscard]] std::vector<Entity> entities(Sprite sprite) const;
    [[nodiscard]] std::vector<Box> dangers() const;
    [[nodiscard]] std::vector<std::uint8_t> view(Slot slot) const;

    Level level;
    World world;
    std::vector<PlayerInput> inputs;
    Events events;  // Of the latest tick.
    std::vector<Cue> cues;
};

}  // namespace tickline::platformer
