#pragma once

// What is drawn over the world: names, the HUD, lists and notices.

#include "client/client.hpp"
#include "render-client/font.hpp"
#include "render-client/world.hpp"

namespace tickline::render {

inline constexpr Colour panel_colour = 0x1D1430C8;
inline constexpr Colour accent_colour = 0xFFE566FF;
inline constexpr Colour muted_colour = 0xB9C7DEFF;

// A surface for text. Its unit is a whole number of pixels that grows with the area.
class Overlay {
public:
    Overlay(Picture& picture, const Font& font, const sf::IntRect& area);

    [[nodiscard]] int width() const { return area_.width / unit_; }
    [[nodiscard]] int height() const { return area_.height / unit_; }
    [[nodiscard]] const Font& font() const { return font_; }

    // In units, from the area's top-left corner.
    void fill(const sf::IntRect& box, Colour colour);
    void panel(const sf::IntRect& box);
    void text(std::string_view text, sf::Vector2i at, TextStyle style = {});

    void names(const World& world, const std::vector<RosterEntry>& roster, Slot own);
    void hud(const World& world, const PlayerView& view);
    void headline(std::string_view text);
    void footer(std::string_view text);
    void notice(std::string_view title, std::string_view detail);  // Dims all behind it.

private:
    [[nodiscard]] sf::Vector2i to_window(sf::Vector2i at) const;

    Picture& picture_;
    const Font& font_;
    sf::IntRect area_;
    int unit_;
};

// A player's name, or "Player N" while the roster has not caught up.
std::string name_of(Slot slot, const std::vector<RosterEntry>& roster);

}  // namespace tickline::render
