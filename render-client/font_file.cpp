#include "render-client/font_file.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H

#include <algorithm>
#include <vector>

#include "base/text.hpp"

namespace tickline::render {
namespace {

constexpr std::size_t max_font_bytes = std::size_t{32} << 20;
constexpr sf::Uint32 outline_colour = 0x1D1430FF;

std::vector<sf::Vector2u> ink_of(const FT_Bitmap& bitmap) {
    std::vector<sf::Vector2u> ink;
    for (unsigned y = 0; y < bitmap.rows; ++y) {
        const unsigned char* row = bitmap.buffer + (static_cast<std::ptrdiff_t>(y) * bitmap.pitch);
        for (unsigned x = 0; x < bitmap.width; ++x) {
            if ((row[x / 8] & (0x80U >> (x % 8))) != 0) ink.emplace_back(x, y);
        }
    }
    return ink;
}

}  // namespace

struct FontFile::Face {
    std::string bytes;  // FreeType's own way to open a file cannot name every folder on Windows.
    std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> library{nullptr, FT_Done_FreeType};
    FT_Face face = nullptr;  // The library's to free.
};

FontFile::FontFile(const std::filesystem::path& file) {
    auto opened = std::make_unique<Face>();
    try {
        opened->bytes = read_text_file(file, max_font_bytes);
    } catch (const TextError&) {
        return;
    }
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) return;
    opened->library.reset(library);
    if (FT_New_Memory_Face(library, reinterpret_cast<const FT_Byte*>(opened->bytes.data()),
                           static_cast<FT_Long>(opened->bytes.size()), 0, &opened->face) == 0 &&
        FT_Select_Size(opened->face, 0) == 0) {
        face_ = std::move(opened);
    }
}

FontFile::~FontFile() = default;

std::optional<sf::Image> FontFile::glyph(char32_t character) {
    if (!face_) return std::nullopt;
    FT_Face face = face_->face;
    const FT_UInt index = FT_Get_Char_Index(face, character);
    if (index == 0 || FT_Load_Glyph(face, index, FT_LOAD_DEFAULT) != 0) return std::nullopt;
    const FT_Bitmap& bitmap = face->glyph->bitmap;
    if (bitmap.pixel_mode != FT_PIXEL_MODE_MONO) return std::nullopt;

    const std::vector<sf::Vector2u> ink = ink_of(bitmap);
    unsigned left = bitmap.width;
    for (const sf::Vector2u dot : ink) left = std::min(left, dot.x);

    sf::Image image;
    image.create(bitmap.width + 2, bitmap.rows + 2, sf::Color::Transparent);
    for (const sf::Vector2u dot : ink) {
        for (unsigned around = 0; around < 9; ++around) {
            image.setPixel(dot.x - left + (around % 3), dot.y + (around / 3),
                           sf::Color{outline_colour});
        }
    }
    for (const sf::Vector2u dot : ink)
        image.setPixel(dot.x - left + 1, dot.y + 1, sf::Color::White);
    return image;
}

}  // namespace tickline::render
