#pragma once

#include <SFML/Graphics/Image.hpp>
#include <filesystem>
#include <memory>
#include <optional>

namespace tickline::render {

// A bitmap font, whose glyphs it draws as the stock font's are: white, in a dark outline.
class FontFile {
public:
    explicit FontFile(const std::filesystem::path& file);  // One that is unusable has no glyphs.
    FontFile(const FontFile&) = delete;
    FontFile& operator=(const FontFile&) = delete;
    ~FontFile();

    // As high as a line with its outline, and with the ink at the left edge.
    [[nodiscard]] std::optional<sf::Image> glyph(char32_t character);

private:
    struct Face;
    std::unique_ptr<Face> face_;
};

}  // namespace tickline::render
