#include "render-client/controls.hpp"

#include <algorithm>
#include <cmath>

namespace tickline::render {
namespace {

constexpr float dead_zone = 0.2F;
constexpr float press_threshold = 0.5F;

std::string mouse_button_name(sf::Mouse::Button button) {
    if (button == sf::Mouse::Left) return "mouse_left";
    if (button == sf::Mouse::Right) return "mouse_right";
    return button == sf::Mouse::Middle ? "mouse_middle" : "";
}

bool is_stick(const Axis& axis) {
    return axis.source == AxisSource::stick_x || axis.source == AxisSource::stick_y;
}

std::int16_t on_axis(float value, const Axis& axis) {
    const float limited = std::fmin(std::fmax(std::round(value), static_cast<float>(axis.min)),
                                    static_cast<float>(axis.max));
    return static_cast<std::int16_t>(limited);
}

std::int16_t stick_value(float deflection, const Axis& axis) {
    const auto span = static_cast<float>(axis.max - axis.min);
    return on_axis(
        std::trunc(static_cast<float>(axis.max + axis.min) / 2) + (deflection * (span + 1) / 2),
        axis);
}

}  // namespace

Controls::Controls(Bindings chosen) : chosen_(std::move(chosen)) {
    set_layout({});
}

void Controls::set_layout(InputLayout layout) {
    layout_ = std::move(layout);
    bindings_ = complete_bindings(chosen_, layout_);
}

void Controls::set_suspended(bool suspended) {
    suspended_ = suspended;
    if (!suspended) return;
    for (const auto& held : down_) swallow(held.second);
}

std::vector<std::string> Controls::handle(const sf::Event& event) {
    just_pressed_.clear();
    switch (event.type) {
        case sf::Event::KeyPressed:
        case sf::Event::KeyReleased:
            return set(desk, key_name(event.key.code), event.type == sf::Event::KeyPressed);
        case sf::Event::MouseButtonPressed:
        case sf::Event::MouseButtonReleased:
            pointer_ = {event.mouseButton.x, event.mouseButton.y};
            return set(desk, mouse_button_name(event.mouseButton.button),
                       event.type == sf::Event::MouseButtonPressed);
        case sf::Event::MouseMoved:
            pointer_ = {event.mouseMove.x, event.mouseMove.y};
            return {};
        case sf::Event::JoystickButtonPressed:
        case sf::Event::JoystickButtonReleased:
            return set(event.joystickButton.joystickId,
                       "pad_" + std::to_string(event.joystickButton.button),
                       focused_ && event.type == sf::Event::JoystickButtonPressed);
        case sf::Event::JoystickMoved:
            return focused_ ? move(event.joystickMove) : std::vector<std::string>{};
        case sf::Event::JoystickDisconnected:
            pad_axes_.at(event.joystickConnect.joystickId) = {};
            std::erase_if(down_, [&](const auto& held) {
                return held.first == event.joystickConnect.joystickId;
            });
            return {};
        case sf::Event::LostFocus:
            focused_ = false;
            down_.clear();
            pad_axes_ = {};
            return {};
        case sf::Event::GainedFocus:
            focused_ = true;
            return {};
        default:
            return {};
    }
}

std::vector<std::string> Controls::set(Device device, const std::string& control, bool down) {
    std::vector<std::string> begun;
    if (!down) {
        down_.erase({device, control});
    } else if (down_.emplace(device, control).second) {
        just_pressed_ = control;
        swallowed_.erase(control);
        if (suspended_) swallow(control);
        for (const auto& [action, controls] : bindings_) {
            if (std::ranges::find(controls, control) != controls.end()) begun.push_back(action);
        }
    }
    return begun;
}

std::vector<std::string> Controls::move(const sf::Event::JoystickMoveEvent& event) {
    const float position = event.position / 100;
    pad_axes_.at(event.joystickId).at(event.axis) = position;
    const bool stick = event.axis == sf::Joystick::X || event.axis == sf::Joystick::Y;
    const bool dpad = event.axis == sf::Joystick::PovX || event.axis == sf::Joystick::PovY;
    if (!stick && !dpad) return {};
    const bool vertical = event.axis == sf::Joystick::Y || event.axis == sf::Joystick::PovY;
    const std::string prefix = stick ? "stick_" : "dpad_";
    auto low =
        set(event.joystickId, prefix + (vertical ? "up" : "left"), position < -press_threshold);
    auto high =
        set(event.joystickId, prefix + (vertical ? "down" : "right"), position > press_threshold);
    return low.empty() ? high : low;
}

bool Controls::holds(std::string_view action) const {
    const auto bound = bindings_.find(action);
    return bound != bindings_.end() && std::ranges::any_of(down_, [&](const auto& held) {
               return std::ranges::find(bound->second, held.second) != bound->second.end() &&
                      !swallowed_.contains(held.second);
           });
}

float Controls::deflection(bool vertical, int stick) const {
    using sf::Joystick;
    if (suspended_) return 0;
    const auto first = vertical ? Joystick::Y : Joystick::X;
    const auto second = vertical ? Joystick::V : Joystick::U;
    for (const auto& axes : pad_axes_) {
        const float position = axes[stick == 0 ? first : second];
        const float beyond = (std::abs(position) - dead_zone) / (1 - dead_zone);
        if (beyond > 0) return std::copysign(beyond, position);
    }
    if (stick != 0) return 0;
    return (holds(vertical ? "down" : "right") ? 1.0F : 0.0F) -
           (holds(vertical ? "up" : "left") ? 1.0F : 0.0F);
}

Input Controls::input(const Viewport& viewport) const {
    Input input;
    for (std::size_t i = 0; i < std::min(layout_.buttons.size(), max_buttons); ++i) {
        if (holds(layout_.buttons[i])) input.hold(i);
    }
    const Point pointer = viewport.to_world(pointer_);
    std::array<int, 2> sticks_used{};
    for (std::size_t i = 0; i < std::min(layout_.axes.size(), max_axes); ++i) {
        const Axis& axis = layout_.axes[i];
        if (axis.source == AxisSource::seen) continue;  // The client core fills it.
        const bool vertical =
            axis.source == AxisSource::stick_y || axis.source == AxisSource::pointer_y;
        input.axes[i] =
            is_stick(axis)
                ? stick_value(deflection(vertical, sticks_used[vertical ? 1 : 0]++), axis)
                : on_axis(vertical ? pointer.y : pointer.x, axis);
    }
    return input;
}

Input combine(const Input& scripted, const Input& physical, const InputLayout& layout) {
    Input input = scripted;
    input.buttons |= physical.buttons;
    for (std::size_t i = 0; i < std::min(layout.axes.size(), max_axes); ++i) {
        // A pointer has no resting place, so it counts only where the script leaves the axis alone.
        const Axis& axis = layout.axes[i];
        const bool in_use =
            is_stick(axis) ? physical.axes[i] != stick_value(0, axis) : scripted.axes[i] == 0;
        if (in_use) input.axes[i] = physical.axes[i];
    }
    return input;
}

}  // namespace tickline::render
