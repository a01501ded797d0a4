#include <set>

#include "tests/render-client/fixtures.hpp"

namespace tickline::render {
namespace {

std::filesystem::path stock_font_file() {
    return test::binary_dir() / "share/tickline/font/unicode.pcf";
}

// A quad's pixels: # for ink and + for outline.
std::vector<std::string> rows_of(const Quad& quad) {
    std::vector<std::string> rows;
    const sf::Rect<unsigned> source{quad.source};
    for (unsigned y = source.top; y < source.top + source.height; ++y) {
        std::string& row = rows.emplace_back();
        for (unsigned x = source.left; x < source.left + source.width; ++x) {
            const sf::Color pixel = quad.sheet->image().getPixel(x, y);
            row += " +#"[(pixel.a != 0 ? 1 : 0) + (pixel == sf::Color::White ? 1 : 0)];
        }
    }
    return rows;
}

}  // namespace

TEST_CASE("Cyrillic, Greek and Japanese have a glyph of their own for each character") {
    FileCache<Sheet> sheets;
    const Sprite glyphs{stock_manifest().sprites.at("ui/font"), sheets};
    const Font font{glyphs, stock_font_file()};
    Picture picture;
    font.draw(picture, "ЖёїЯΩάςさくらユキー山田猫Ł", {}, {});
    std::set<std::vector<std::string>> shapes;
    for (const Quad& quad : picture.quads()) {
        CHECK(quad.sheet != &glyphs.sheet());
        shapes.insert(rows_of(quad));
    }
    CHECK(shapes.size() == 17);

    SECTION("at the height, on the baseline and in the outline of the stock font") {
        picture.clear();
        font.draw(picture, "TТ", {}, {});  // Latin, then Cyrillic.
        CHECK(rows_of(picture.quads().at(0)) == rows_of(picture.quads().at(1)));
        CHECK(picture.quads()[0].target.top == picture.quads()[1].target.top);
        CHECK(font.width("T") == font.width("Т"));
    }
}

TEST_CASE("without a usable font file, other scripts are placeholders") {
    FileCache<Sheet> sheets;
    const Sprite glyphs{stock_manifest().sprites.at("ui/font"), sheets};
    const test::TempDir folder;
    test::write_file(folder / "cut", test::read_file(stock_font_file()).substr(0, 500));
    const Font font{glyphs, folder / GENERATE("absent", "cut")};
    Picture picture;
    font.draw(picture, "猫", {}, {});
    CHECK(picture.quads().at(0).source == glyphs.cell(127 - ' '));
}

TEST_CASE("text is drawn a glyph a character") {
    FileCache<Sheet> sheets;
    const Sprite glyphs{stock_manifest().sprites.at("ui/font"), sheets};
    const Font font{glyphs, stock_font_file()};

    SECTION("with a placeholder for what no font has") {
        Picture picture;
        font.draw(picture, "Aé🐈\n\xFF", {}, {});
        std::vector<sf::IntRect> sources;
        for (const Quad& quad : picture.quads()) sources.push_back(quad.source);
        const sf::IntRect placeholder = glyphs.cell(127 - ' ');
        CHECK(sources == std::vector{glyphs.cell('A' - ' '), glyphs.cell(0xE9 - ' '), placeholder,
                                     placeholder, placeholder});
    }
    SECTION("and is shortened between characters") {
        CHECK(font.shortened("Zoë", 100) == "Zoë");
        CHECK(font.shortened("ééééééé", font.width("éé...")) == "éé...");
    }
    SECTION("and is wrapped between words") {
        CHECK(font.wrapped("the room is full", font.width("the room")) ==
              std::vector<std::string>{"the room", "is full"});
    }
}

}  // namespace tickline::render
