#include "tests/render-client/fixtures.hpp"

namespace tickline::render {

using namespace std::chrono_literals;

TEST_CASE("every stock sprite fits its sheet, and every stock sound exists") {
    FileCache<Sheet> sheets;
    for (const auto& [name, entry] : stock_manifest().sprites) {
        CAPTURE(name);
        CHECK(Sprite{entry, sheets}.ink().width > 0);
    }
    for (const auto& [name, file] : stock_manifest().sounds) CHECK(std::filesystem::exists(file));
    const Sprite player{stock_manifest().sprites.at("platformer/player"), sheets};
    CHECK(player.sheet().image().getSize() == sf::Vector2u{192, 288});
    CHECK(player.cell(17) == sf::IntRect{48, 192, 48, 48});
}

TEST_CASE("frames count from the first cell, and each loops through cells of its own") {
    const test::TempDir folder;
    write_sheet(folder / "a.png", 30, 20);
    FileCache<Sheet> sheets;
    const Sprite sprite{{.sheet = folder / "a.png", .size = {10, 10}, .first = 2, .loop_frames = 2},
                        sheets};
    CHECK(sprite.cell(0, 99ms) == sf::IntRect{20, 0, 10, 10});
    CHECK(sprite.cell(0, 100ms) == sf::IntRect{0, 10, 10, 10});
    CHECK(sprite.cell(1, 200ms) == sf::IntRect{10, 10, 10, 10});
    CHECK(sprite.cell(255) == sprite.cell(1));
}

TEST_CASE("a sprite's ink spans its cells and its mask, whatever else shares the sheet") {
    const test::TempDir folder;
    const auto write_dot = [&](const char* name, unsigned x, unsigned y) {
        sf::Image image;
        image.create(20, 10, sf::Color::Transparent);
        image.setPixel(x, y, sf::Color::White);
        REQUIRE(image.saveToFile((folder / name).string()));
        return folder / name;
    };
    const auto sheet = write_dot("sheet.png", 12, 3);
    const auto mask = write_dot("mask.png", 5, 1);
    FileCache<Sheet> sheets;
    const Sprite whole{{.sheet = sheet}, sheets};
    const Sprite masked{{.sheet = sheet, .mask = mask, .size = {10, 10}}, sheets};
    const Sprite halves{{.sheet = sheet, .size = {10, 10}}, sheets};
    CHECK(whole.ink() == sf::IntRect{12, 3, 1, 1});
    CHECK(masked.ink() == sf::IntRect{2, 1, 4, 3});
    CHECK(masked.ink(0) == sf::IntRect{5, 1, 1, 1});
    CHECK(halves.ink() == sf::IntRect{2, 3, 1, 1});
}

TEST_CASE("a sheet that cannot be used is refused with its path") {
    const test::TempDir folder;
    const auto file = folder / "a.png";
    FileCache<Sheet> sheets;
    const auto refusal = [&](const std::string& fault) {
        CHECK_THROWS_WITH((Sprite{{.sheet = file, .size = {7, 7}}, sheets}),
                          ContainsSubstring(file.string()) && ContainsSubstring(fault));
    };
    refusal("no such file");
    write_sheet(file, 16, 16);
    refusal("do not divide");
    std::string png = test::read_file(file);
    test::write_file(file, png.substr(0, 40));
    refusal("damaged");
    png[17] = 1;
    test::write_file(file, png);
    refusal("longer than");
    test::write_file(file, "");
    refusal("not a PNG");
}

TEST_CASE("a file is decoded once for all its users, and freed with the last") {
    FileCache<Sheet> sheets;
    const auto file = stock_folder() / "shape/disc.png";
    auto first = sheets.get(file);
    auto second = sheets.get(file);
    CHECK(first == second);
    const std::weak_ptr<const Sheet> watcher = first;
    first.reset();
    CHECK_FALSE(watcher.expired());
    second.reset();
    CHECK(watcher.expired());
    CHECK(sheets.decodes() == 1);
}

TEST_CASE("reconnects and level changes decode only the sheets that are new") {
    Screen screen{stock_manifest(), false};
    ClientRoom session{.stage = {.sprites = {{"ship/ship"}, {"ship/ship_2"}, {"shape/disc"}}}};
    screen.begin(session);
    const std::size_t decoded = screen.sheets_decoded();
    CHECK(decoded == 4);  // With the font and the stand-in.
    screen.begin(session);
    CHECK(screen.sheets_decoded() == decoded);
    session.stage.sprites = {{"shape/box"}, {"ship/ship"}};
    screen.begin(session);
    CHECK(screen.sheets_decoded() == decoded + 1);
}

TEST_CASE("an unknown name uses its fallback, and failing that a stand-in") {
    FileCache<Sheet> sheets;
    const Stage stage{.sprites = {{"puck", "shape/disc"}, {"../../etc/passwd"}}};
    const StageArt art{stage, stock_manifest(), sheets};
    CHECK(&art[0].sheet() == sheets.get(stock_folder() / "shape/disc.png").get());
    CHECK(&art[1].sheet() == sheets.get(stock_folder() / "ui/unknown.png").get());
    CHECK(&art[999] == &art[1]);
    CHECK(art.unknown_names() == std::vector<std::string>{"../../etc/passwd"});
}

}  // namespace tickline::render
