#pragma once

#include <array>
#include <string>
#include <string_view>

#include "render-client/picture.hpp"

namespace tickline::render {

enum class Align : std::uint8_t { left, centre, right };

struct TextStyle {
    int scale = 1;
    Colour colour = white;
    Align align = Align::left;
};

// Draws UTF-8 from a sprite whose frames are Latin-1 from the space on. Glyphs are as wide as their
// ink. Any other character is shown as the frame of code 127.
class Font {
public:
    explicit Font(Sprite glyphs);

    // `at` is on the line's top edge.
    void draw(Picture& picture, std::string_view text, sf::Vector2i at, TextStyle style) const;

    // These are in the font's own pixels.
    [[nodiscard]] int height() const { return glyphs_.height(); }
    [[nodiscard]] int width(std::string_view text) const;
    [[nodiscard]] std::string shortened(std::string_view text, int max_width) const;
    [[nodiscard]] std::vector<std::string> wrapped(std::string_view text, int max_width) const;

private:
    [[nodiscard]] int advance(char32_t character) const;

    Sprite glyphs_;
    std::array<int, 224> advances_{};
};

}  // namespace tickline::render
