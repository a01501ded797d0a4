#pragma once

#include <SFML/Window/Event.hpp>
#include <set>

#include "render-client/bindings.hpp"
#include "render-client/viewport.hpp"

namespace tickline::render {

// Follows the window's events, and says what the player holds.
class Controls {
public:
    explicit Controls(Bindings chosen);

    void set_layout(InputLayout layout);
    // Returns the actions that the event began.
    std::vector<std::string> handle(const sf::Event& event);

    // The control that the last event pressed, if any.
    [[nodiscard]] const std::string& just_pressed() const { return just_pressed_; }

    // Something else has used a control, so it does no action until it is let go.
    void swallow(const std::string& control) { swallowed_.insert(control); }
    // Swallows all that is held meanwhile, and centres the sticks.
    void set_suspended(bool suspended);

    [[nodiscard]] sf::Vector2i pointer() const { return pointer_; }
    [[nodiscard]] bool holds(std::string_view action) const;
    [[nodiscard]] Input input(const Viewport& viewport) const;
    [[nodiscard]] const Bindings& bindings() const { return bindings_; }

private:
    using Device = unsigned;  // A gamepad's number, or `desk` for the keyboard and mouse.
    static constexpr Device desk = sf::Joystick::Count;

    std::vector<std::string> set(Device device, const std::string& control, bool down);
    std::vector<std::string> move(const sf::Event::JoystickMoveEvent& event);
    // From -1 to 1, for the pads' first or second stick. The direction keys push the first.
    [[nodiscard]] float deflection(bool vertical, int stick) const;

    Bindings chosen_;
    Bindings bindings_;
    InputLayout layout_;
    std::set<std::pair<Device, std::string>> down_;
    std::array<std::array<float, sf::Joystick::AxisCount>, sf::Joystick::Count> pad_axes_{};
    std::set<std::string> swallowed_;
    std::string just_pressed_;
    sf::Vector2i pointer_;
    bool suspended_ = false;
    bool focused_ = true;
};

// The buttons of both, and each axis from whichever source the player is using.
Input combine(const Input& scripted, const Input& physical, const InputLayout& layout);

}  // namespace tickline::render
