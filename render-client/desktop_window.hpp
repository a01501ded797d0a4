#pragma once

#include <SFML/Graphics/RenderWindow.hpp>
#include <SFML/Window/Event.hpp>
#include <deque>
#include <optional>
#include <string>

#include "render-client/picture.hpp"
#include "tickline/stage.hpp"

namespace tickline::render {

// SFML's window, with its size, place and title looked after.
class DesktopWindow {
public:
    // Without a size, it takes the shape of the view.
    DesktopWindow(std::optional<sf::Vector2u> size, bool fullscreen);

    void set_title(const std::string& title);
    void set_key_repeat(bool repeat) { window_.setKeyRepeatEnabled(repeat); }
    // These two may open it anew. Key releases would go missing, so it then reports a loss of
    // focus.
    void set_view(sf::Vector2u view);
    void toggle_fullscreen();

    std::optional<sf::Event> next_event();
    [[nodiscard]] sf::Vector2u size() const { return window_.getSize(); }
    void show(const Picture& picture);

private:
    void open();

    sf::RenderWindow window_;
    sf::String title_ = "Tickline";
    sf::Vector2u view_{Stage{}.view_width, Stage{}.view_height};
    std::optional<sf::Vector2u> size_;
    bool fullscreen_;
    std::deque<sf::Event::EventType> pending_;
};

}  // namespace tickline::render
