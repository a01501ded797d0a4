#include "tickline/detail/simulation.hpp"

#include <algorithm>

namespace tickline {

Joiner Requests::joiner(Slot slot) const {
    const auto found = std::ranges::find(joins, slot, &Join::slot);
    return found != joins.end() ? found->joiner : Joiner{"Player " + std::to_string(slot + 1)};
}

Input play_at_random(Bot& bot, const InputLayout& layout) {
    const auto controls = static_cast<std::uint32_t>(layout.buttons.size() + layout.axes.size());
    if (controls == 0 || bot.random.below(2) == 0) return bot.held;
    const std::uint32_t control = bot.random.below(controls);
    if (control < layout.buttons.size()) {
        bot.held.buttons ^= static_cast<std::uint16_t>(1U << control);
    } else {
        const std::size_t index = control - layout.buttons.size();
        const Axis& axis = layout.axes[index];
        const auto step = bot.random.below(static_cast<std::uint32_t>(axis.max - axis.min + 1));
        bot.held.axes.at(index) = static_cast<std::int16_t>(axis.min + static_cast<int>(step));
    }
    return bot.held;
}

}  // namespace tickline
