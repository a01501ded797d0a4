#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace tickline {

// Counts a room's steps. The world "at tick n" is the world after its nth step.
using Tick = std::int64_t;
inline constexpr int ticks_per_second = 60;
inline constexpr float tick_seconds = 1.0F / ticks_per_second;

// A player's place in a room, from 0. It is reused after the player has left.
using Slot = std::uint16_t;
inline constexpr std::size_t max_players = 256;
inline constexpr Slot no_slot = 0xFFFF;

inline constexpr std::size_t max_buttons = 16;
inline constexpr std::size_t max_axes = 4;

// What one player holds during one tick.
struct Input {
    std::uint16_t buttons = 0;  // Bit n is the layout's nth button.
    std::array<std::int16_t, max_axes> axes{};

    [[nodiscard]] constexpr bool held(auto button) const {
        return ((buttons >> static_cast<unsigned>(button)) & 1) != 0;
    }
    constexpr Input& hold(auto button) {
        buttons = static_cast<std::uint16_t>(buttons | (1U << static_cast<unsigned>(button)));
        return *this;
    }
    bool operator==(const Input&) const = default;
    void fields(auto& visit) { visit(buttons, axes); }
};

// Where a client reads an axis from. A pointer gives world pixels; a stick spans min to max.
// `seen` is how many milliseconds before this input's tick lay the moment at which its player saw
// the others. The server cuts it to what that player's link justifies, and `max` is the game's
// limit.
enum class AxisSource : std::uint8_t { pointer_x, pointer_y, stick_x, stick_y, seen };

struct Axis {
    std::string name;
    AxisSource source = AxisSource::stick_x;
    std::int16_t min = -127;
    std::int16_t max = 127;

    bool operator==(const Axis&) const = default;
};

// A game's declared input. The wire, the journal, scripts, key bindings and bots all follow it.
struct InputLayout {
    std::vector<std::string> buttons;
    std::vector<Axis> axes = {};

    // Clears undeclared buttons and axes and clamps the rest, so a step never sees anything else.
    [[nodiscard]] Input limit(Input input) const;
    // Which axis has AxisSource::seen, or max_axes.
    [[nodiscard]] std::size_t seen_axis() const;
    bool operator==(const InputLayout&) const = default;
};

// A joining player's input applies on that same tick. A leaving one is gone from the next tick on.
enum class Presence : std::uint8_t { playing, joining, leaving };

// A step gets one of these for each player in the room, in slot order.
struct PlayerInput {
    Slot slot = 0;
    Presence presence = Presence::playing;
    Input input = {};

    bool operator==(const PlayerInput&) const = default;
};

}  // namespace tickline
