#include "tests/render-client/fixtures.hpp"

namespace tickline::render {

TEST_CASE("text is drawn a glyph a character") {
    FileCache<Sheet> sheets;
    const Sprite glyphs{stock_manifest().sprites.at("ui/font"), sheets};
    const Font font{glyphs};

    SECTION("with a placeholder outside Latin-1") {
        Picture picture;
        font.draw(picture, "Aé猫\n\xFF", {}, {});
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
