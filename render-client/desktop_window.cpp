#include "render-client/desktop_window.hpp"

#include <SFML/Window/Context.hpp>
#include <utility>

#include "render-client/display.hpp"
#include "render-client/viewport.hpp"

namespace tickline::render {

DesktopWindow::DesktopWindow(std::optional<sf::Vector2u> size, bool fullscreen)
    : size_(size), fullscreen_(fullscreen) {
    // Mesa leaks when its driver is unloaded, which would bury a leak of ours in a checker's
    // report.
    [[maybe_unused]] static const sf::Context* volatile keeps_driver_loaded = new sf::Context;
    open();
}

void DesktopWindow::open() {
    const auto turn = take_turn_to_open();
    const sf::VideoMode mode = sf::VideoMode::getDesktopMode();
    if (fullscreen_) {
        window_.create(mode, title_, sf::Style::Fullscreen);
    } else {
        const sf::Vector2u desktop{mode.width, mode.height};
        const sf::Vector2u size = size_.value_or(window_size_for(view_, desktop));
        window_.create({size.x, size.y}, title_);
        // Where no window manager places it, SFML 2.5 lets it hang off the screen.
        const sf::Vector2i spare = sf::Vector2i{desktop} - sf::Vector2i{size};
        if (window_.getPosition().y > spare.y) window_.setPosition(spare / 2);
    }
    window_.setVerticalSyncEnabled(true);
    window_.setKeyRepeatEnabled(false);
    pending_ = {sf::Event::LostFocus, sf::Event::GainedFocus};
}

void DesktopWindow::set_title(const std::string& title) {
    title_ = sf::String::fromUtf8(title.begin(), title.end());
    window_.setTitle(title_);
}

void DesktopWindow::set_view(sf::Vector2u view) {
    if (std::exchange(view_, view) != view && !fullscreen_ && !size_) open();
}

void DesktopWindow::toggle_fullscreen() {
    fullscreen_ = !fullscreen_;
    open();
}

std::optional<sf::Event> DesktopWindow::next_event() {
    sf::Event event{};
    if (pending_.empty()) return window_.pollEvent(event) ? std::optional{event} : std::nullopt;
    event.type = pending_.front();
    pending_.pop_front();
    return event;
}

void DesktopWindow::show(const Picture& picture) {
    paint(picture, window_);
    window_.display();
}

}  // namespace tickline::render
