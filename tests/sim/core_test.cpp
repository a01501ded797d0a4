#include <cmath>

#include "tests/support/catch.hpp"
#include "tickline/game.hpp"

namespace tickline {
namespace {

struct Sample {
    bool flag = false;
    float value = 0;  // After padding.
    std::vector<std::uint16_t> items;
    void fields(auto& visit) { visit(flag, value, items); }
};

}  // namespace

TEST_CASE("state is saved field by field, little-endian and without padding") {
    StateWriter writer;
    writer(Sample{true, -0.0F, {0x0102}});
    const std::vector<std::uint8_t> saved{writer.bytes().begin(), writer.bytes().end()};
    CHECK(saved == std::vector<std::uint8_t>{1, 0, 0, 0, 0x80, 1, 0, 0, 0, 2, 1});

    const auto loads = [](const std::vector<std::uint8_t>& bytes) {
        Sample sample;
        StateReader reader{bytes};
        reader(sample);
        return reader.finished() && sample.flag && std::signbit(sample.value);
    };
    CHECK(loads(saved));
    CHECK_FALSE(loads({saved.begin(), saved.end() - 1}));
    CHECK_FALSE(loads({2, 0, 0, 0, 0x80, 0, 0, 0, 0}));
    CHECK_FALSE(loads({1, 0, 0, 0, 0x80, 0xFF, 0xFF, 0xFF, 0xFF}));
}

TEST_CASE("the state hash is XXH3") {
    CHECK(hash_bytes({}) == 0x2D06800538D394C2);
}

TEST_CASE("the generator is xorshift32") {
    Random random{1};
    CHECK(random.next() == 270369);
    CHECK(random.next() == 67634689);
    CHECK(Random{0} == Random{0x9E3779B9});
}

TEST_CASE("our sine stays within a float's last bit of the true one") {
    for (int step = -2000; step <= 2000; step += 7) {
        const float angle = static_cast<float>(step) * 0.37F;
        CHECK(std::abs(sine(angle) - std::sin(double{angle})) < 6e-8);
        CHECK(std::abs(cosine(angle) - std::cos(double{angle})) < 6e-8);
    }
}

TEST_CASE("our arc tangent stays within a float's last bit of the true one") {
    for (int y = -40; y <= 40; y += 4) {
        for (int x = -39; x <= 39; x += 3) {
            CAPTURE(x, y);
            const double ours = arc_tangent(static_cast<float>(y), static_cast<float>(x));
            CHECK(std::abs(ours - std::atan2(y, x)) < 1.3e-7);
        }
    }
}

TEST_CASE("points add, scale and measure") {
    const Point point = (Point{1, 1} + Point{2, 3} - Point{0, 8}) * 2;
    CHECK(point == Point{6, -8});
    CHECK(point.length() == 10);
    CHECK(point.dot({1, 2}) == -10);
}

TEST_CASE("an input is limited to what the game declares") {
    const InputLayout layout{{"a", "b"}, {{"x", AxisSource::stick_x, -5, 5}}};
    CHECK(layout.limit({0xFFFE, {-9, 1, 2, 3}}) == Input{2, {-5, 0, 0, 0}});
}

TEST_CASE("a child is placed by its parent's rotation, and keeps its own angle") {
    Scene scene;
    scene.entities = {{.id = 8, .parent = 7, .position = {100, 0}, .rotation = 5},
                      {.id = 7, .position = {500, 300}, .rotation = 5, .scale = 4}};
    put_in_order(scene);
    const Placement child = place(*scene.entity(8), scene);
    CHECK(child.position.x == Approx(599.62).margin(0.01));
    CHECK(child.position.y == Approx(308.72).margin(0.01));
    CHECK(child.rotation == 5);
    CHECK(child.scale == 4);
}

TEST_CASE("a scene that breaks the rules of ids is caught") {
    Scene scene;
    scene.entities = GENERATE(std::vector<Entity>{{.id = 1}, {.id = 1}},
                              std::vector<Entity>{{.id = max_entities}},
                              std::vector<Entity>{{.id = 1}, {.id = 2}, {.id = 3, .parent = 1}});
    CHECK_THROWS_AS(put_in_order(scene), std::logic_error);
}

}  // namespace tickline
