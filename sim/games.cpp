#include "tickline/games.hpp"

#include <algorithm>

#include "tickline/expect.hpp"

namespace tickline {

void Games::add_type(const GameType& type) {
    expect(type.input.buttons.size() <= max_buttons, "a game has at most max_buttons buttons");
    expect(type.input.axes.size() <= max_axes, "a game has at most max_axes axes");
    for (const Axis& axis : type.input.axes) {
        expect(axis.min <= axis.max, "an axis has a min that is not above its max");
    }
    expect(std::ranges::count(type.input.axes, AxisSource::seen, &Axis::source) <= 1,
           "a game has at most one axis of AxisSource::seen");
    if (std::ranges::count(types_, &type) == 0) types_.push_back(&type);
    if (type.previous == nullptr) return;
    expect(type.previous->name == type.name && type.previous->rules_version < type.rules_version,
           "Previous is the same game with a lower rules_version");
    add_type(*type.previous);
}

const GameType* Games::newest(std::string_view name) const {
    const GameType* found = nullptr;
    for (const GameType* type : types_) {
        if (type->name != name) continue;
        if (found == nullptr || type->rules_version > found->rules_version) found = type;
    }
    return found;
}

const GameType* Games::find(std::string_view name, std::uint32_t rules_version) const {
    for (const GameType* type : types_) {
        if (type->name == name && type->rules_version == rules_version) return type;
    }
    return nullptr;
}

}  // namespace tickline
