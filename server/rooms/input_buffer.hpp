#pragma once

#include <array>

#include "base/prefetch.hpp"
#include "tickline/input.hpp"

namespace tickline {

// One player's inputs, each waiting for its tick. The room takes exactly one a tick, so no client
// gains anything by sending more, sooner or twice.
class InputBuffer {
public:
    static constexpr Tick depth = 64;
    static constexpr Tick max_repeats = 15;  // 250 ms

    struct Taken {
        Input input;
        bool on_time = false;
        std::uint32_t view_hash =
            0;  // What the client expects after this tick; 0 if it did not say.
    };

    InputBuffer() = default;
    explicit InputBuffer(Input last) : last_(last) {}

    // `stepped` is the room's newest tick. The first input for a tick stands, and one further ahead
    // than `depth` is dropped. One that comes late still replaces the input being repeated.
    void offer(Tick tick, const Input& input, std::uint32_t view_hash, Tick stepped);
    Taken take(Tick tick) {
        if (const Pending& place = place_of(tick); place.tick == tick) {
            last_ = place.input;
            last_tick_ = tick;
            repeats_ = 0;
            return {last_, true, place.view_hash};
        }
        // The axes stay: a pointer that jumped to the origin would be a move of its own.
        if (++repeats_ > max_repeats) last_.buttons = 0;
        return {last_};
    }
    // Forgets what is pending, at the start of an epoch.
    void restart();
    void prefetch(Tick tick) const {
        tickline::prefetch(this);
        tickline::prefetch(&pending_[static_cast<std::size_t>(tick % depth)]);
    }

    [[nodiscard]] Input last() const { return last_; }

private:
    struct Pending {
        Tick tick = -1;
        Input input;
        std::uint32_t view_hash = 0;
    };

    Pending& place_of(Tick tick) { return pending_[static_cast<std::size_t>(tick % depth)]; }

    Input last_;
    Tick last_tick_ = -1;
    Tick repeats_ = 0;
    std::array<Pending, depth> pending_;
};

}  // namespace tickline
