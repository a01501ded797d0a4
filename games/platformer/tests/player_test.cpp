#include "games/platformer/tests/match.hpp"
#include "tests/support/catch.hpp"

namespace tickline::platformer {
namespace {

TEST_CASE("a held jump rises 63 pixels and a tap 16") {
    const bool held = GENERATE(true, false);
    Match match{level_with("")};
    match.hold(holding(Button::jump));
    match.run();
    CHECK(match.body().y == 214.805557F);
    CHECK(match.body().vy == -311.666656F);
    if (!held) match.hold({});
    float highest = 220;
    match.run_until([&] {
        highest = std::min(highest, match.body().y);
        return match.body().on_ground;
    });
    CHECK(highest == Approx(held ? 156.666672 : 203.65).margin(0.01));
    CHECK(match.heard(Sound::jump) == 1);
}

TEST_CASE("a jump works, and is heard, for seven ticks after leaving a ledge") {
    const int late_ticks = GENERATE(1, 7, 8);
    Match match{level_with("platforms = [{ x = 0, tile_height = 3 }]")};
    match.put(16, 124);
    match.hold(holding(Button::right));
    match.run_until([&] { return !match.body().on_ground; });
    match.run(late_ticks - 1);
    match.hold(holding(Button::jump));
    match.run();
    CHECK((match.body().vy < 0) == (late_ticks <= 7));
    CHECK(match.heard(Sound::jump) == (late_ticks <= 7 ? 1 : 0));
}

TEST_CASE("a jump pressed up to six ticks before landing works, and is heard") {
    const int early_ticks = GENERATE(0, 6, 7);
    Match match{level_with("")};
    match.put(16, 152);  // 100 pixels take 30 ticks: 800 / 3600 * (30 * 31 / 2) = 103.
    match.run(29 - early_ticks);
    match.hold(holding(Button::jump));
    match.run(early_ticks + 1);
    CHECK(match.body().y == 220);
    CHECK(match.body().vy == (early_ticks <= 6 ? -325 : 0));
    CHECK(match.heard(Sound::jump) == (early_ticks <= 6 ? 1 : 0));
}

TEST_CASE("walking and running reach their own top speeds") {
    Match match{level_with("physics = { run_max_speed = 300 }")};
    match.hold(holding(Button::right, Button::left));
    match.run();
    CHECK(match.body().vx == Approx(12.5));
    match.run(60);
    CHECK(match.body().vx == 100);
    match.hold(holding(Button::right, Button::run));
    match.run(60);
    CHECK(match.body().vx == 300);
}

TEST_CASE("a climber stops at the top and leaves by a jump") {
    Match match{level_with("ladders = [{ x = 32, y = 150, tile_count = 11 }]")};
    match.hold(holding(Button::up));
    match.run(120);
    CHECK(match.body().climbing());
    CHECK(match.body().head() == 150);
    match.hold(holding(Button::up, Button::jump));
    match.run();
    CHECK_FALSE(match.body().climbing());
    CHECK(match.heard(Sound::jump) == 1);
}

TEST_CASE("where pads overlap the medium one launches, and springs for ten ticks") {
    Match match{
        level_with("bouncepads_small = [{ x = 16, launch_vy = -380 }]\n"
                   "bouncepads_medium = [{ x = 20, launch_vy = -500 }]")};
    std::string frames;
    for (int tick = 0; tick < 11; ++tick) {
        match.run();
        if (tick == 0) CHECK(match.body().vy == -500);
        frames += std::to_string(match.entities(Sprite::pad_wood).at(0).frame);
    }
    CHECK(frames == "11111000002");
    CHECK(match.heard(Sound::pad) == 1);
}

TEST_CASE("a hit throws the player back, blinks every 100 ms and protects for 90 ticks") {
    Match match{level_with("spike_rows = [{ x = 32 }]")};
    match.run();
    CHECK(match.body().vx == 220);
    CHECK(match.body().vy == -150);
    CHECK(match.tally().hearts == 2);
    const auto blinks = [&] { return match.entities(Sprite::player).at(0).has(Entity::blink); };
    match.run(3);  // 1450 ms are left.
    CHECK_FALSE(blinks());
    match.run(6);
    CHECK(blinks());
    const int ticks = match.run_until([&] {
        match.body().x = 16;
        return match.heard(Sound::hit) == 2;
    });
    CHECK(9 + ticks == 91);
}

TEST_CASE("a player who drowns returns to the furthest checkpoint passed") {
    Match match{
        level_with("floor_gaps = [608]\n"
                   "checkpoints = [{ x = 700, y = 9 }, { x = 500, y = 200 }, { x = 90, y = 9 }]")};
    const std::uint8_t generation = match.player().generation;
    match.put(600, 252);
    match.run_until([&] { return match.tally().lives == 2; });
    CHECK(match.body().x == 500);
    CHECK(match.body().feet() == 200);
    CHECK(match.player().camera == 324);
    CHECK(match.player().generation != generation);
    CHECK(match.heard(Sound::checkpoint) == 1);
    CHECK(match.heard(Sound::splash) == 1);
}

TEST_CASE("without checkpoints a new screen is one, stepping back from a flame") {
    Match match{level_with("floor_gaps = [400]\nblue_flames = [{ x = 400 }]")};
    match.put(500, 252);
    match.run();
    CHECK(match.player().respawn == Point{344, 252});
}

TEST_CASE("only one of the two cameras looks ahead") {
    Match match{level_with("")};
    match.hold(holding(Button::right, Button::run));
    match.run(200);
    const PlayerView view = match.scene().players.at(0);
    CHECK(view.camera.x - view.steady_camera.x == Approx(50).margin(0.1));
}

TEST_CASE("a player tilts with its speed, and its scarf and glow with it") {
    Match match{level_with("pose = { tilt_deg = 10 }")};
    match.hold(holding(Button::right, Button::fire));
    match.run(30);
    CHECK_FALSE(match.entities(Sprite::glow).at(0).has(Entity::shown));
    match.run();
    for (const Sprite sprite : {Sprite::player, Sprite::scarf, Sprite::glow}) {
        const Entity entity = match.entities(sprite).at(0);
        CHECK(entity.rotation == Approx(4));
        CHECK(entity.owner == 0);
        CHECK(entity.has(Entity::shown));
    }
}

TEST_CASE("a top speed of nothing, or next to nothing, gives no tilt") {
    const std::string speed = GENERATE("0", "1e-42");
    Match match{level_with("physics = { run_max_speed = " + speed + " }")};
    match.hold(holding(Button::right, Button::jump));
    match.run(10);
    CHECK(match.entities(Sprite::player).at(0).rotation == 0);
}

}  // namespace
}  // namespace tickline::platformer
