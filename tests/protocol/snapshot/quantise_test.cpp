#include "protocol/snapshot/quantise.hpp"

#include <limits>

#include "tests/support/catch.hpp"
#include "tickline/math.hpp"

namespace tickline {

TEST_CASE("positions and rotations keep their precision over the widest level") {
    Random random(1);
    for (int i = 0; i < 2000; ++i) {
        const Entity meant{.position = {random.unit() * 39600, (random.unit() - 0.5F) * 600},
                           .rotation = (random.unit() - 0.5F) * 359};
        const Entity got = quantise(meant);
        REQUIRE(std::abs(got.position.x - meant.position.x) <= 1.0F / 32);
        REQUIRE(std::abs(got.position.y - meant.position.y) <= 1.0F / 32);
        REQUIRE(std::abs(got.rotation - meant.rotation) <= 0.0251F);
        REQUIRE(quantise(got) == got);
    }
}

TEST_CASE("rotations wrap, wild values saturate and NaN becomes zero") {
    using Limits = std::numeric_limits<float>;
    CHECK(quantise(Entity{.rotation = 270}).rotation == -90);
    CHECK(quantise(Entity{.rotation = 180}).rotation == -180);
    CHECK(quantise(Entity{.rotation = -725}).rotation == -5);
    CHECK(quantise(Entity{.position = {Limits::infinity(), -1e30F}}).position ==
          Point{1048576, -1048576});
    CHECK(quantise(Entity{.position = {Limits::quiet_NaN(), 1}}).position == Point{0, 1});
}

TEST_CASE("only the watched player keeps its cameras and HUD") {
    const PlayerView player{.score = 7, .camera = {1, 2}, .steady_camera = {3, 4}, .hud = {5}};
    Scene scene{.players = {player, player}};
    scene.players[1].slot = 1;
    const Scene got = quantise(scene, 0);
    CHECK(got.players[0] == player);
    CHECK(got.players[1] == PlayerView{.slot = 1, .score = 7});
}

TEST_CASE("an input's lead is rounded to a millisecond and saturates at 30 s") {
    using namespace std::chrono_literals;
    CHECK(quantise(InputReport{5, -2600us, true}) == InputReport{5, -3ms, true});
    CHECK(quantise(InputReport{5, 1h, false}).lead == 30s);
}

}  // namespace tickline
