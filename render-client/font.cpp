#include "render-client/font.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>

namespace tickline::render {
namespace {

std::u32string characters_of(std::string_view text) {
    std::string valid;
    utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
    std::u32string characters;
    utf8::utf8to32(valid.begin(), valid.end(), std::back_inserter(characters));
    return characters;
}

int glyph_of(char32_t character) {
    constexpr char32_t placeholder = 127;
    return static_cast<int>((character < U' ' || character > 0xFF ? placeholder : character) -
                            U' ');
}

}  // namespace

Font::Font(Sprite glyphs) : glyphs_(std::move(glyphs)) {
    for (std::size_t glyph = 0; glyph < advances_.size(); ++glyph) {
        const sf::IntRect ink = glyphs_.ink(static_cast<int>(glyph));
        // Neighbours share one column of outline.
        advances_[glyph] = ink.width == 0 ? glyphs_.width() * 3 / 8 : ink.left + ink.width - 1;
    }
}

int Font::advance(char32_t character) const {
    return advances_[static_cast<std::size_t>(glyph_of(character))];
}

int Font::width(std::string_view text) const {
    int total = 1;
    for (const char32_t character : characters_of(text)) total += advance(character);
    return total;
}

void Font::draw(Picture& picture, std::string_view text, sf::Vector2i at, TextStyle style) const {
    if (style.align == Align::centre) at.x -= width(text) * style.scale / 2;
    if (style.align == Align::right) at.x -= width(text) * style.scale;
    const sf::Vector2i size = sf::Vector2i{glyphs_.width(), glyphs_.height()} * style.scale;
    for (const char32_t character : characters_of(text)) {
        picture.draw(glyphs_, {.source = glyphs_.cell(glyph_of(character)),
                               .target = sf::FloatRect{sf::IntRect{at, size}},
                               .colour = style.colour});
        at.x += advance(character) * style.scale;
    }
}

std::string Font::shortened(std::string_view text, int max_width) const {
    if (width(text) <= max_width) return std::string{text};
    std::string result;
    int used = width("...");
    for (const char32_t character : characters_of(text)) {
        used += advance(character);
        if (used > max_width) break;
        utf8::append(character, std::back_inserter(result));
    }
    return result + "...";
}

std::vector<std::string> Font::wrapped(std::string_view text, int max_width) const {
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::string word = shortened(text.substr(0, text.find(' ')), max_width);
        text.remove_prefix(std::min(text.find(' '), text.size() - 1) + 1);
        if (lines.empty() || width(lines.back() + ' ' + word) > max_width) {
            lines.push_back(word);
        } else {
            lines.back() += ' ' + word;
        }
    }
    return lines;
}

}  // namespace tickline::render
