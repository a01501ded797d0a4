#include "render-client/frame_blend.hpp"

#include "tests/support/catch.hpp"

namespace tickline::render {

TEST_CASE("a player's frame trails by a quarter a tick when blend_ticks is 4") {
    Scene scene{.entities = {{.id = 3, .frame = 2}, {.id = 4, .frame = 2}},
                .players = {{.entity = 3}}};
    Entity& ship = scene.entities[0];
    FrameBlend blend;
    blend.advance(scene, 4, 1);
    CHECK(blend.frame_of(ship) == 2);
    ship.frame = scene.entities[1].frame = 0;

    SECTION("tick by tick") {
        for (const float expected : {1.75F, 1.5F, 1.25F, 1.0F, 0.75F, 0.5F, 0.25F, 0.0F, 0.0F}) {
            blend.advance(scene, 4, 1);
            CHECK(blend.frame_of(ship) == expected);
            CHECK(blend.frame_of(scene.entities[1]) == 0);
        }
    }
    SECTION("at any frame rate") {
        blend.advance(scene, 4, 0.5F);
        blend.advance(scene, 4, 2.5F);
        CHECK(blend.frame_of(ship) == 1.25F);
    }
    SECTION("but not across a respawn") {
        ++ship.generation;
        blend.advance(scene, 4, 1);
        CHECK(blend.frame_of(ship) == 0);
    }
    SECTION("and not when it is 0") {
        blend.advance(scene, 0, 1);
        CHECK(blend.frame_of(ship) == 0);
    }
}

}  // namespace tickline::render
