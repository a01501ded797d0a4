#pragma once

// The events that a window reports.

#include <SFML/Window/Event.hpp>

namespace tickline::render {

inline sf::Event event_of(sf::Event::EventType type) {
    sf::Event event{};
    event.type = type;
    return event;
}

inline sf::Event key(sf::Keyboard::Key code, bool down = true) {
    sf::Event event = event_of(down ? sf::Event::KeyPressed : sf::Event::KeyReleased);
    event.key = {.code = code};
    return event;
}

inline sf::Event click(sf::Vector2i at, bool down = true) {
    sf::Event event =
        event_of(down ? sf::Event::MouseButtonPressed : sf::Event::MouseButtonReleased);
    event.mouseButton = {sf::Mouse::Left, at.x, at.y};
    return event;
}

}  // namespace tickline::render
