#include <limits>

#include "tests/render-client/fixtures.hpp"

namespace tickline::render {
namespace {

struct Studio {
    enum : std::uint16_t { disc, box, ship, hero, tile };

    Stage stage{
        .sprites = {
            {"shape/disc"}, {"shape/box"}, {"ship/ship"}, {"platformer/player"}, {"shape/tile"}}};
    FileCache<Sheet> sheets;
    StageArt art{stage, stock_manifest(), sheets};
    Scene scene;
    FrameBlend blend;
    Viewport viewport{.area = {0, 0, 400, 300}};
    Duration time{};
    bool reduced_motion = false;

    Picture draw() const {
        Picture picture;
        draw_world(picture, {stage, art, scene, blend, viewport, time, reduced_motion});
        return picture;
    }
    std::vector<Quad> drawn(std::uint16_t sprite) const {
        return quads_from(draw(), &art[sprite].sheet());
    }
};

}  // namespace

TEST_CASE_METHOD(Studio, "a child is turned about its parent and scaled with it") {
    viewport.camera = {400, 200};
    scene.entities = {{.id = 0, .sprite = ship, .position = {500, 300}, .rotation = 5, .scale = 4},
                      {.id = 1, .parent = 0, .sprite = disc, .position = {100, 0}, .rotation = 5}};
    const Quad child = drawn(disc).at(0);
    CHECK(child.target == sf::FloatRect{200 - 64, 109 - 64, 128, 128});
    CHECK(child.rotation == 5);
    scene.entities[0].set(Entity::shown, false);
    CHECK(drawn(disc).empty());
}

TEST_CASE_METHOD(Studio, "a stretched entity keeps its height, and shows from beyond the view") {
    scene.entities = {{.sprite = disc,
                       .flags = Entity::shown | Entity::stretched,
                       .position = {50, 700},
                       .rotation = 90,
                       .scale = 1000}};
    CHECK(drawn(disc).at(0).target == sf::FloatRect{50 - 500, 700 - 16, 1000, 32});
}

TEST_CASE_METHOD(Studio, "the hurt blink becomes steady half alpha with reduced motion") {
    const bool hidden_half = GENERATE(false, true);
    scene.entities = {{.id = 0, .sprite = ship, .flags = Entity::shown | Entity::hurt},
                      {.id = 1, .parent = 0, .sprite = disc}};
    scene.entities[0].set(Entity::blink, hidden_half);
    for (const std::uint16_t sprite : {ship, disc}) {
        reduced_motion = false;
        CHECK(drawn(sprite).empty() == hidden_half);
        reduced_motion = true;
        CHECK(drawn(sprite).at(0).colour == 0xFFFFFF80);
    }
}

TEST_CASE_METHOD(Studio, "only the mask of a sprite that has one takes the tint") {
    scene.entities = {{.id = 0, .sprite = hero, .tint = 0x112233FF},
                      {.id = 1, .sprite = disc, .tint = 0x445566FF}};
    CHECK(drawn(hero).at(0).colour == white);
    CHECK(quads_from(draw(), art[hero].mask()).at(0).colour == 0x112233FF);
    CHECK(drawn(disc).at(0).colour == 0x445566FF);
}

TEST_CASE_METHOD(Studio, "a fractional frame shows the two frames around it") {
    scene = {.entities = {{.sprite = ship, .frame = 2}}, .players = {{.entity = 0}}};
    blend.advance(scene, 4, 1);
    scene.entities[0].frame = 0;
    blend.advance(scene, 4, 1);
    const auto quads = drawn(ship);
    REQUIRE(quads.size() == 2);
    CHECK(quads[0].source.left == 34);
    CHECK(quads[1].source.left == 68);
    CHECK((quads[1].colour & 0xFF) == 191);
}

TEST_CASE_METHOD(Studio, "layers come first, then backdrops, props and entities") {
    stage.backdrops = {{.sprite = tile, .layer = 1}};
    stage.props = {{.sprite = box, .layer = 1, .width = 9, .height = 9}};
    scene.entities = {{.id = 0, .sprite = ship, .layer = 1}, {.id = 1, .sprite = disc, .layer = 0}};
    std::vector<const Sheet*> order;
    const Picture picture = draw();
    for (const Quad& quad : picture.quads()) {
        if (order.empty() || order.back() != quad.sheet) order.push_back(quad.sheet);
    }
    CHECK(order == std::vector<const Sheet*>{nullptr, &art[disc].sheet(), &art[tile].sheet(),
                                             &art[box].sheet(), &art[ship].sheet()});
}

TEST_CASE_METHOD(Studio, "a prop of any size is covered exactly, borders outermost") {
    const float width = GENERATE(4.0F, 6.0F, 32.0F, 33.0F, 100.0F);
    viewport = {.area = {0, 0, 1200, 900}, .scale = 3, .camera = {0.4F, 0}};
    stage.props = {{.sprite = box, .position = {10, 20}, .width = width, .height = 50}};
    const auto quads = drawn(box);
    float area = 0;
    for (const Quad& quad : quads) area += quad.target.width * quad.target.height;
    CHECK(area == width * 50 * 9);
    CHECK(quads.front().source.left == 0);
    CHECK(quads.back().source.left + quads.back().source.width == 32);
    CHECK(quads.back().target.left + quads.back().target.width == 29 + (3 * width));
}

TEST_CASE_METHOD(Studio, "a backdrop scrolls by its parallax and its drift") {
    stage.backdrops = {{.sprite = tile, .parallax = 0.5F, .drift = 10}};
    viewport.camera.x = 700;
    time = std::chrono::seconds{2};
    CHECK(drawn(tile).at(0).target == sf::FloatRect{-70, 0, 300, 300});
    reduced_motion = true;
    CHECK(drawn(tile).at(0).target.left == -50);
    stage.backdrops[0].parallax = -0.5F;
    CHECK(drawn(tile).at(0).target.left == -250);
}

TEST_CASE_METHOD(Studio, "absurd numbers cost no more than a screenful") {
    const float odd = GENERATE(std::numeric_limits<float>::quiet_NaN(),
                               std::numeric_limits<float>::infinity(), 3e38F, -3e38F, 1e9F);
    viewport.camera.x = GENERATE_COPY(0.0F, odd);
    stage.backdrops = {{.sprite = tile, .parallax = odd, .drift = odd}};
    stage.props = {{.sprite = box, .position = {-odd, -odd}, .width = 2 * odd, .height = 2 * odd}};
    scene.entities = {{.position = {odd, odd}, .scale = odd}};
    CHECK(draw().quads().size() < 400);
}

}  // namespace tickline::render
