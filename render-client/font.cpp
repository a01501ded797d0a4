#include "render-client/font.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>

#include "base/paths/resources.hpp"

namespace tickline::render {
namespace {

std::u32string characters_of(std::string_view text) {
    std::string valid;
    utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
    std::u32string characters;
    utf8::utf8to32(valid.begin(), valid.end(), std::back_inserter(characters));
    return characters;
}

}  // namespace

Font::Font(Sprite glyphs) : Font(std::move(glyphs), resource_dir() / "font/unicode.pcf") {}

Font::Font(Sprite glyphs, std::filesystem::path file)
    : glyphs_(std::move(glyphs)), path_(std::move(file)) {
    for (std::size_t frame = 0; frame < advances_.size(); ++frame) {
        const sf::IntRect ink = glyphs_.ink(static_cast<int>(frame));
        // Neighbours share one column of outline.
        advances_[frame] = ink.width == 0 ? glyphs_.width() * 3 / 8 : ink.left + ink.width - 1;
    }
}

const Sprite* Font::from_file(char32_t character) const {
    if (const auto known = drawn_.find(character); known != drawn_.end()) return &known->second;
    if (!file_) file_ = std::make_unique<FontFile>(path_);
    const std::optional<sf::Image> image = file_->glyph(character);
    return image ? &drawn_.emplace(character, Sprite{*image}).first->second : nullptr;
}

Font::Glyph Font::glyph_of(char32_t character) const {
    constexpr char32_t last_of_latin1 = 0xFF;
    constexpr char32_t placeholder = 127;
    if (character == U'\uFFFD') character = placeholder;
    if (const Sprite* sprite = character > last_of_latin1 ? from_file(character) : nullptr) {
        const int scale = std::max(1, height() / sprite->height());
        const sf::IntRect& ink = sprite->ink();
        return {sprite, 0, scale, scale * (ink.width == 0 ? sprite->width() / 2 : ink.width - 1)};
    }
    const char32_t frame =
        (character < U' ' || character > last_of_latin1 ? placeholder : character) - U' ';
    return {&glyphs_, static_cast<int>(frame), 1, advances_[frame]};
}

int Font::width(std::string_view text) const {
    int total = 1;
    for (const char32_t character : characters_of(text)) total += glyph_of(character).advance;
    return total;
}

void Font::draw(Picture& picture, std::string_view text, sf::Vector2i at, TextStyle style) const {
    if (style.align == Align::centre) at.x -= width(text) * style.scale / 2;
    if (style.align == Align::right) at.x -= width(text) * style.scale;
    for (const char32_t character : characters_of(text)) {
        const Glyph glyph = glyph_of(character);
        const Sprite& sprite = *glyph.sprite;
        const auto size = sf::Vector2i{sprite.width(), sprite.height()} * glyph.scale * style.scale;
        const int top = at.y + (((height() * style.scale) - size.y) / 2);
        picture.draw(sprite, {.source = sprite.cell(glyph.frame),
                              .target = sf::FloatRect{sf::IntRect{{at.x, top}, size}},
                              .colour = style.colour});
        at.x += glyph.advance * style.scale;
    }
}

std::string Font::shortened(std::string_view text, int max_width) const {
    if (width(text) <= max_width) return std::string{text};
    std::string result;
    int used = width("...");
    for (const char32_t character : characters_of(text)) {
        used += glyph_of(character).advance;
        if (used > max_width) break;
        utf8::append(character, std::back_inserter(result));
    }
    return result + "...";
}

std::vector<std::string> Font::wrapped(std::string_view text, int max_width) const {
    const std::u32string characters = characters_of(text);
    std::vector<std::string> lines;
    for (std::size_t start = 0; start < characters.size();) {
        std::size_t end = start;
        for (int used = 1; end < characters.size(); ++end) {
            used += glyph_of(characters[end]).advance;
            if (used > max_width && end > start) break;
        }
        const std::size_t space = end < characters.size() ? characters.rfind(U' ', end) : end;
        if (space != std::u32string::npos && space > start) end = space;
        const std::u32string line = characters.substr(start, end - start);
        utf8::utf32to8(line.begin(), line.end(), std::back_inserter(lines.emplace_back()));
        start = characters.find_first_not_of(U' ', end);
    }
    return lines;
}

}  // namespace tickline::render
