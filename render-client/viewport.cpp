#include "render-client/viewport.hpp"

#include <algorithm>
#include <cmath>

namespace tickline::render {

sf::Vector2f Viewport::to_window(Point world) const {
    return sf::Vector2f{sf::Vector2i{area.left, area.top}} +
           sf::Vector2f{std::round(world.x * scale) - std::round(camera.x * scale),
                        std::round(world.y * scale) - std::round(camera.y * scale)};
}

Point Viewport::to_world(sf::Vector2i pixel) const {
    return {camera.x + (static_cast<float>(pixel.x - area.left) / scale),
            camera.y + (static_cast<float>(pixel.y - area.top) / scale)};
}

Viewport fit_view(sf::Vector2u view, sf::Vector2u window) {
    // A taller view enlarges its sprites by itself, so whole factors would only waste the window.
    constexpr unsigned max_low_resolution_height = 540;
    const sf::Vector2f wanted{sf::Vector2u{std::max(view.x, 1U), std::max(view.y, 1U)}};
    const sf::Vector2f room{sf::Vector2u{std::max(window.x, 1U), std::max(window.y, 1U)}};
    float scale = std::min(room.x / wanted.x, room.y / wanted.y);
    if (scale > 1 && view.y <= max_low_resolution_height) scale = std::floor(scale);
    const sf::Vector2i size{(wanted * scale) + sf::Vector2f{0.5F, 0.5F}};
    return {.area = {(sf::Vector2i{room} - size) / 2, size}, .scale = scale};
}

sf::Vector2u window_size_for(sf::Vector2u view, sf::Vector2u desktop) {
    const sf::IntRect area = fit_view(view, {desktop.x * 5 / 6, desktop.y * 7 / 8}).area;
    return sf::Vector2u{sf::Vector2i{std::max(area.width, 1), std::max(area.height, 1)}};
}

}  // namespace tickline::render
