#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "tickline/input.hpp"

namespace tickline {

// A value over the last `Ticks` steps, so that a step can judge a shot by what its player saw:
//
//     const Point target = other.trail.at(input.axes[seen]);  // See AxisSource::seen.
//
// Values that can be subtracted and scaled, such as Point, are blended between ticks as a client
// draws them. Of any other type it gives the earlier tick's, which a client draws too.
template <class T, std::size_t Ticks>
class History {
public:
    static_assert(Ticks > 0 && Ticks < 256);
    // The `max` for the axis: nothing older is kept.
    static constexpr auto max_ms = static_cast<std::int16_t>(Ticks * 1000 / ticks_per_second);

    // Once, at the end of each step.
    void push(const T& value) {
        std::shift_right(values_.begin(), values_.end(), 1);
        values_.front() = value;
    }
    // After a jump, such as a respawn: as if it had always been there.
    void fill(const T& value) { values_.fill(value); }

    // The value that long before the tick that is being stepped, as far as it is kept.
    [[nodiscard]] T at(int ms) const {
        const int millitick = std::clamp(ms * ticks_per_second, 1000, int{Ticks} * 1000) - 1000;
        const T& later = values_[static_cast<std::size_t>(millitick / 1000)];
        if (millitick % 1000 == 0) return later;
        const T& earlier = values_[static_cast<std::size_t>(millitick / 1000) + 1];
        if constexpr (!std::is_integral_v<T> && requires { later + ((earlier - later) * 0.5F); }) {
            return later + ((earlier - later) * (static_cast<float>(millitick % 1000) / 1000));
        } else {
            return earlier;
        }
    }

    bool operator==(const History&) const = default;
    void fields(auto& visit) { visit(values_); }

private:
    std::array<T, Ticks> values_{};  // Newest first.
};

}  // namespace tickline
