#pragma once

// Puts cells in their nine places so that none covers another or leaves the screen. Text wraps,
// and a place that is still too tall scrolls to the button that has the focus.

#include <optional>

#include "render-client/cell.hpp"
#include "render-client/font.hpp"

namespace tickline::render {

inline constexpr int line_height = 12;
inline constexpr int screen_margin = 4;

// All lengths are in the font's pixels.
struct Layout {
    struct Space {
        sf::Vector2i size;
        sf::Vector2i corner = {};               // Kept free at the top left, for the HUD.
        int gap = 0;                            // Kept free above the bottom places, for the feed.
        std::optional<std::size_t> focus = {};  // Counts the cells that can be pressed.

        bool operator==(const Space&) const = default;
    };
    struct Box {
        sf::IntRect area;  // Empty if the cell is scrolled out of sight.
        std::vector<std::string> lines;
        Align align = Align::left;
    };

    std::vector<Box> boxes;  // One for each cell.
    std::vector<sf::IntRect> panels;
    std::vector<sf::IntRect> upper;  // What the places take, and below, the bottom ones.
    std::vector<sf::IntRect> lower;
    std::vector<sf::Vector2i> more;  // Where rows are scrolled out of sight.
    bool cramped = false;            // Some are, or a column is narrower than it asks.
};

Layout lay_out(const Cells& cells, const Font& font, const Layout::Space& space);

}  // namespace tickline::render
