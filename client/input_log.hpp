#pragma once

#include <array>

#include "protocol/tick_time.hpp"

namespace tickline {

// The furthest that a client plays beyond its newest snapshot, and so the longest round trip it can
// hide.
inline constexpr Tick max_ticks_ahead = 120;

// The inputs of the latest ticks of an epoch. Ticks that the client slept through have none.
class InputLog {
public:
    struct Entry {
        Tick tick = -1;
        Input input;
        Time due;
        Time sent;
    };
    static constexpr Tick capacity = 128;
    static_assert(capacity > max_ticks_ahead);

    void add(const Entry& entry) {
        entries_[index_of(entry.tick)] = entry;
        newest_ = entry.tick;
    }
    [[nodiscard]] const Entry* find(Tick tick) const {
        const Entry& entry = entries_[index_of(tick)];
        return tick >= 0 && entry.tick == tick ? &entry : nullptr;
    }
    [[nodiscard]] Tick newest() const { return newest_; }  // -1 before the first.

    // What the server steps `tick` with if all that was sent is in time.
    [[nodiscard]] Input effective(Tick tick) const {
        constexpr Tick repeated_ticks = ticks_per_second / 4;
        for (Tick earlier = tick; earlier >= tick - repeated_ticks; --earlier) {
            if (const Entry* entry = find(earlier)) return entry->input;
        }
        return {};
    }

private:
    static std::size_t index_of(Tick tick) { return static_cast<std::size_t>(tick) % capacity; }

    std::array<Entry, capacity> entries_{};
    Tick newest_ = -1;
};

// Turns key events into one input a tick, and loses no press however short.
class HeldInput {
public:
    void hold(const Input& input) {
        const int pressed = input.buttons & ~held_.buttons;
        // Let go and pressed again within a tick: the game has to see the release first.
        released_ = static_cast<std::uint16_t>(released_ | (pressed & taken_));
        pressed_ = static_cast<std::uint16_t>(pressed_ | pressed);
        held_ = input;
    }
    // What take() would give.
    [[nodiscard]] Input peek() const {
        Input input = held_;
        input.buttons = static_cast<std::uint16_t>((held_.buttons | pressed_) & ~released_);
        return input;
    }
    Input take() {
        const Input input = peek();
        taken_ = input.buttons;
        pressed_ &= released_;
        released_ = 0;
        return input;
    }

private:
    Input held_;
    std::uint16_t pressed_ = 0;
    std::uint16_t released_ = 0;
    std::uint16_t taken_ = 0;
};

}  // namespace tickline
