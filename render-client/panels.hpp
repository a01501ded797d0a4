#pragma once

#include <span>

#include "render-client/layout.hpp"
#include "render-client/overlay.hpp"

namespace tickline::render {

// A button as it is on the screen.
struct Target {
    sf::IntRect area;  // In the window's pixels.
    Request request;
};

// Draws cells and the feed. It lays them out only when they change.
class Panels {
public:
    struct Content {
        const Cells& cells;
        std::span<const FeedLine> feed;
        int feed_lines = 0;     // How many always have room.
        sf::Vector2i hud = {};  // Its size, in the window's pixels.
        std::optional<std::size_t> focus = {};
        sf::Vector2i pointer = {};
    };

    // In a smaller unit than the overlay's, if only that makes all fit.
    void draw(Overlay overlay, const Content& content);

    [[nodiscard]] const std::vector<Target>& targets() const { return targets_; }

private:
    void arrange(Overlay overlay, const Content& content);
    void draw_cell(Overlay& overlay, std::size_t index, bool focused, sf::Vector2i pointer);
    void draw_feed(Overlay& overlay, std::span<const FeedLine> feed) const;

    Cells cells_;
    Layout::Space space_;
    Layout layout_;
    int full_unit_ = 0;  // The one that space_ is in.
    int unit_ = 1;
    std::vector<Target> targets_;
};

}  // namespace tickline::render
