#pragma once

// What is drawn over the world: names, the HUD and notices.

#include <span>

#include "client/client.hpp"
#include "render-client/cell.hpp"
#include "render-client/font.hpp"
#include "render-client/world.hpp"

namespace tickline::render {

// A surface for text. Its unit is a whole number of pixels that grows with the area.
class Overlay {
public:
    Overlay(Picture& picture, const Font& font, const sf::IntRect& area);

    [[nodiscard]] int width() const { return area_.width / unit_; }
    [[nodiscard]] int height() const { return area_.height / unit_; }
    [[nodiscard]] const Font& font() const { return font_; }
    [[nodiscard]] int unit() const { return unit_; }
    void set_unit(int unit) { unit_ = unit; }
    [[nodiscard]] sf::IntRect to_window(const sf::IntRect& box) const;

    // In units, from the area's top-left corner.
    void fill(const sf::IntRect& box, Colour colour);
    void panel(const sf::IntRect& box);
    void bar(const sf::IntRect& box, float share, Colour colour);
    void text(std::string_view text, sf::Vector2i at, TextStyle style = {});

    // The widgets that are in the world, and the names of players where they find room.
    void labels(const World& world, std::span<const Widget> widgets,
                const std::vector<RosterEntry>& roster, Slot own);
    sf::Vector2i hud(const World& world, const PlayerView& view, Colour colour);  // Gives its size.
    void notice(std::string_view title, std::string_view detail);  // Dims all behind it.

private:
    [[nodiscard]] sf::Vector2i to_window(sf::Vector2i at) const;
    // Returns the pixels that it takes.
    sf::IntRect widget(const World& world, const Widget& widget);

    Picture& picture_;
    const Font& font_;
    sf::IntRect area_;
    int unit_;
};

}  // namespace tickline::render
