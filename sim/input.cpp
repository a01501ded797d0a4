#include "tickline/input.hpp"

#include <algorithm>

namespace tickline {

Input InputLayout::limit(Input input) const {
    Input limited;
    const std::size_t button_count = std::min(buttons.size(), max_buttons);
    limited.buttons = static_cast<std::uint16_t>(input.buttons & ((1U << button_count) - 1));
    for (std::size_t i = 0; i < std::min(axes.size(), max_axes); ++i) {
        limited.axes[i] = std::clamp(input.axes[i], axes[i].min, axes[i].max);
    }
    return limited;
}

std::size_t InputLayout::seen_axis() const {
    const auto found = std::ranges::find(axes, AxisSource::seen, &Axis::source);
    return found != axes.end() ? static_cast<std::size_t>(found - axes.begin()) : max_axes;
}

}  // namespace tickline
