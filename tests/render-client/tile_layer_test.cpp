#include <cstdlib>

#include "tests/render-client/fixtures.hpp"
#include "tests/sim/import/yard.hpp"

namespace tickline::render {
namespace {

struct TileEasel : Yard {
    Picture draw(const Stage& stage, Point camera, int scale, Duration time = {}) {
        art.emplace(stage, load_manifest(stock_folder(), game / "assets"), sheets);
        const Viewport viewport{{0, 0, stage.view_width * scale, stage.view_height * scale},
                                static_cast<float>(scale),
                                camera};
        Picture picture;
        draw_world(picture, {stage, *art, {}, {}, viewport, time});
        return picture;
    }

    sf::Image image_in(const char* file) const {
        sf::Image image;
        REQUIRE(image.loadFromFile(folder / file));
        return image;
    }

    std::optional<test::Process> display;  // Outlives the textures.
    FileCache<Sheet> sheets;
    std::optional<StageArt> art;
};

int difference(sf::Color drawn, sf::Color expected, sf::Color background) {
    int most = 0;
    for (const auto part : {&sf::Color::r, &sf::Color::g, &sf::Color::b}) {
        const int over =
            ((expected.*part * expected.a) + (background.*part * (255 - expected.a))) / 255;
        most = std::max(most, std::abs(drawn.*part - over));
    }
    return most;
}

}  // namespace

TEST_CASE_METHOD(TileEasel, "the window draws a map as Tiled does, from wherever it looks") {
    display.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-noreset"});
    REQUIRE(test::eventually([&] { return display->out().ends_with('\n'); }));
    setenv("DISPLAY", (":" + std::to_string(std::stoi(display->out()))).c_str(), 1);
    Stage stage = load().level->stage();
    stage.view_width = 32;
    stage.view_height = 16;
    for (const int ms : {0, 150}) {
        run({"tmxrasterizer", "--no-smoothing", "--hide-layer", "marks", "--advance-animations",
             std::to_string(ms), levels / "yard.tmx", folder / "tiled.png"});
        const sf::Image expected = image_in("tiled.png");
        for (unsigned place = 0; place < 9; ++place) {
            const sf::Vector2u camera{place % 3 * 16, place / 3 * 16};
            const unsigned scale = 1 + (place % 2 * 2);
            const Picture picture =
                draw(stage, {static_cast<float>(camera.x), static_cast<float>(camera.y)},
                     static_cast<int>(scale), std::chrono::milliseconds{ms});
            save_picture(picture, {32 * scale, 16 * scale}, folder / "ours.png");
            const sf::Image ours = image_in("ours.png");
            int worst = 0;
            for (unsigned y = 0; y < 16 * scale; ++y) {
                for (unsigned x = 0; x < 32 * scale; ++x) {
                    const sf::Color wanted =
                        expected.getPixel(camera.x + (x / scale), camera.y + (y / scale));
                    worst = std::max(worst, difference(ours.getPixel(x, y), wanted,
                                                       sf::Color{stage.background}));
                }
            }
            CAPTURE(ms, place);
            CHECK(worst <= 3);  // Blending rounds in other places.
        }
    }
}

TEST_CASE_METHOD(TileEasel, "of a million tiles only those in view are drawn, moved by parallax") {
    Stage stage{.view_width = 160, .view_height = 80, .sprites = {{"shape/tile"}}};
    stage.tile_layers = {{.tiles = {{.width = 16, .height = 16}},
                          .grid = {1000, 1000, std::vector<std::uint16_t>(1'000'000, 1)}}};
    CHECK(draw(stage, {8000, 8000}, 1).quads().size() == 1 + (10 * 5));
    CHECK(draw(stage, {-1e9F, 1e9F}, 1).quads().size() == 1);
    stage.tile_layers[0].parallax = {0.5F, 0};
    CHECK(draw(stage, {20, 700}, 1).quads().at(1).target == sf::FloatRect{30, 40, 16, 16});
}

}  // namespace tickline::render

// Mesa's driver forgets a few blocks each time it is unloaded. None of our code is ever unloaded.
extern "C" const char* __lsan_default_suppressions() {
    return "leak:<unknown module>\n";
}
