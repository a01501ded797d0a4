#pragma once

#include <array>
#include <map>
#include <string>
#include <string_view>

#include "render-client/font_file.hpp"
#include "render-client/picture.hpp"

namespace tickline::render {

enum class Align : std::uint8_t { left, centre, right };

struct TextStyle {
    int scale = 1;
    Colour colour = white;
    Align align = Align::left;
};

// Draws UTF-8 from a sprite whose frames are Latin-1 from the space on, and other characters from a
// font file. Glyphs are as wide as their ink. What neither has is shown as the frame of code 127.
class Font {
public:
    explicit Font(Sprite glyphs);  // With the installation's font file.
    Font(Sprite glyphs, std::filesystem::path file);

    // `at` is on the line's top edge.
    void draw(Picture& picture, std::string_view text, sf::Vector2i at, TextStyle style) const;

    // These are in the font's own pixels.
    [[nodiscard]] int height() const { return glyphs_.height(); }
    [[nodiscard]] int width(std::string_view text) const;
    [[nodiscard]] std::string shortened(std::string_view text, int max_width) const;
    // Between words, and inside one that is longer than a line.
    [[nodiscard]] std::vector<std::string> wrapped(std::string_view text, int max_width) const;

private:
    struct Glyph {
        const Sprite* sprite = nullptr;
        int frame = 0;
        int scale = 1;  // To match a taller sprite font.
        int advance = 0;
    };
    [[nodiscard]] Glyph glyph_of(char32_t character) const;
    [[nodiscard]] const Sprite* from_file(char32_t character) const;

    Sprite glyphs_;
    std::array<int, 224> advances_{};
    // The file is read when first needed, and each of its glyphs is drawn at most once.
    std::filesystem::path path_;
    mutable std::unique_ptr<FontFile> file_;
    mutable std::map<char32_t, Sprite> drawn_;
};

}  // namespace tickline::render
