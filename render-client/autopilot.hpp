#pragma once

#include <algorithm>
#include <utility>

#include "render-client/controls.hpp"
#include "sim/script/script.hpp"

namespace tickline::render {

// Plays a script one tick at a time, together with what the player holds.
class Autopilot {
public:
    // With `linger`, the last line stays held, so that a screenshot which comes a tick or two late
    // still shows it.
    Autopilot(Script script, InputLayout layout, bool linger)
        : script_(std::move(script)), layout_(std::move(layout)), linger_(linger) {}

    void hold(const Input& physical) {
        physical_ = physical;
        tapped_ |= physical.buttons;
    }

    Input next(Tick tick) {
        if (!finished()) {
            count_repeats_before(tick);
            last_tick_ = tick;
        }
        ++played_;
        Input physical = physical_;
        physical.buttons |= std::exchange(tapped_, 0);
        const Tick line = linger_ ? std::min(played_, script_.length()) : played_;
        return combine(script_.at(line), physical, layout_);
    }

    [[nodiscard]] Tick length() const { return script_.length(); }
    [[nodiscard]] bool finished() const { return played_ >= script_.length(); }
    [[nodiscard]] Tick last_tick() const { return last_tick_; }  // The room's, of the latest line.

private:
    // Over ticks that a stalled client missed, the server repeated the last input. They count as
    // played as far as that is what the script holds, so a stall neither stretches nor skips a
    // line.
    void count_repeats_before(Tick tick) {
        if (played_ == 0) return;
        for (Tick missed = std::min<Tick>(tick - last_tick_ - 1, ticks_per_second); missed > 0;
             --missed) {
            if (finished() || script_.at(played_ + 1) != script_.at(played_)) return;
            ++played_;
        }
    }

    Script script_;
    InputLayout layout_;
    bool linger_;
    Input physical_;
    std::uint16_t tapped_ = 0;  // A press between two ticks counts for one.
    Tick played_ = 0;
    Tick last_tick_ = 0;
};

}  // namespace tickline::render
