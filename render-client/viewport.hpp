#pragma once

#include <SFML/Graphics/Rect.hpp>

#include "tickline/scene.hpp"

namespace tickline::render {

// Where a stage's view lies in the window, and which part of the world it shows.
struct Viewport {
    sf::IntRect area;
    float scale = 1;
    Point camera = {};

    // Rounds the point and the camera apart, so that things at rest never shift among themselves.
    [[nodiscard]] sf::Vector2f to_window(Point world) const;
    [[nodiscard]] Point to_world(sf::Vector2i pixel) const;
};

// Centred, and as large as fits. A low-resolution view grows only by whole factors, so that all of
// its pixels are the same size.
Viewport fit_view(sf::Vector2u view, sf::Vector2u window);

// A window that the view fills and that leaves some of the desktop free.
sf::Vector2u window_size_for(sf::Vector2u view, sf::Vector2u desktop);

}  // namespace tickline::render
