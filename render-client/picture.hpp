#pragma once

// A frame as a list of rectangles. Composing one needs no display; only paint() does.

#include <SFML/Graphics/RenderTarget.hpp>
#include <vector>

#include "render-client/sprite.hpp"
#include "tickline/scene.hpp"

namespace tickline::render {

struct Quad {
    const Sheet* sheet = nullptr;  // None for a plain colour.
    sf::IntRect source = {};
    sf::FloatRect target = {};  // In the window's pixels.
    Colour colour = white;
    float rotation = 0;  // About the target's centre.
    bool mirrored = false;
};

constexpr Colour faded(Colour colour, float opacity) {
    return (colour & 0xFFFFFF00) | static_cast<Colour>(static_cast<float>(colour & 0xFF) * opacity);
}

class Picture {
public:
    // A busy frame has a few thousand. Past this, a stage is absurd and the rest is left out.
    static constexpr std::size_t max_quads = 100'000;

    void clear() { quads_.clear(); }
    void fill(const sf::IntRect& area, Colour colour);
    // Draws the quad from the sprite's sheet. Of a sprite with a mask, only that takes the colour.
    void draw(const Sprite& sprite, Quad quad);

    [[nodiscard]] bool full() const { return quads_.size() >= max_quads; }
    [[nodiscard]] const std::vector<Quad>& quads() const { return quads_; }

private:
    std::vector<Quad> quads_;
};

void paint(const Picture& picture, sf::RenderTarget& target);
// Paints off the screen, where no other window can cover it. Throws std::runtime_error.
void save_picture(const Picture& picture, sf::Vector2u size, const std::filesystem::path& file);

}  // namespace tickline::render
