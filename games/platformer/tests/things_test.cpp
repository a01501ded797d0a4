#include "games/platformer/tests/match.hpp"
#include "tests/support/catch.hpp"

namespace tickline::platformer {
namespace {

// At 60 pixels a second, something moves by exactly one pixel a tick.

TEST_CASE("a spider turns at the ends of its patrol") {
    Match match{level_with("spiders = [{ x = 100, vx = 60, patrol_x0 = 90, patrol_x1 = 200 }]")};
    const Enemy& spider = match.world.things.enemies[0];
    CHECK(match.run_until([&] { return spider.vx < 0; }) == 36);
    CHECK(match.dangers().at(0) == Box{156, 242, 25, 10});
    CHECK(match.entities(Sprite::spider).at(0).has(Entity::mirrored));
    CHECK(match.run_until([&] { return spider.vx > 0; }) == 46);
    CHECK(spider.x == 90);
}

TEST_CASE("a spider turns at a gap and a jumping spider leaps it") {
    const std::string plan = " = [{ x = 100, vx = 60, patrol_x0 = 0, patrol_x1 = 400 }]\n";
    Match match{level_with("floor_gaps = [192]\nspiders" + plan + "jumping_spiders" + plan)};
    const Enemy& walker = match.world.things.enemies[0];
    const Enemy& jumper = match.world.things.enemies[1];
    match.run(60);
    CHECK(walker.x == 147);
    CHECK(walker.vx == -60);
    CHECK(jumper.x == 159.5F);
    CHECK(match.dangers().at(1) == Box{179, 239, 25, 10});
    CHECK(1 + match.run_until([&] { return !jumper.leaping; }) == 39);
    CHECK(jumper.x == 197.5F);
}

TEST_CASE("birds follow their waves and flap at their own rates") {
    const std::string plan =
        " = [{ x = 90, base_y = 100, vx = 60, patrol_x0 = 0, patrol_x1 = 400, frame_index = 2 }]\n";
    Match match{level_with("birds" + plan + "faster_birds" + plan)};
    match.run(10);
    // 20 sin 1.5 = 19.95 and 15 sin 2.5 = 8.98.
    CHECK(match.dangers() == std::vector<Box>{{117, 119, 15, 14}, {117, 108, 15, 14}});
    match.run(2);  // 200 ms.
    CHECK(match.entities(Sprite::bird).at(0).frame == 0);
    CHECK(match.entities(Sprite::faster_bird).at(0).frame == 1);
}

TEST_CASE("a fish waits for as long as the seed says, then leaps") {
    const bool faster = GENERATE(false, true);
    Match match{level_with(std::string(faster ? "faster_fish" : "fish") +
                           " = [{ x = 200, vx = 60, patrol_x0 = 100, patrol_x1 = 900 }]")};
    const Enemy& fish = match.world.things.enemies[0];
    CHECK(match.dangers().at(0) == Box{216, 258, 16, 19});
    // The first draw from seed 1 is 0.00006, so the wait is a hair over its least: 1 s or 1.4 s.
    CHECK(match.run_until([&] { return fish.vy != 0; }) == (faster ? 61 : 85));
    match.run(20);
    // 245 + speed * 21 / 60 + 800 / 3600 * (21 * 22 / 2)
    CHECK(fish.rise == Approx(faster ? 149.333 : 198.333).margin(0.01));
    match.run_until([&] { return fish.rise >= 245; });
    CHECK(fish.rise == 245);
    CHECK(fish.vy == 0);
}

TEST_CASE("a saw runs to and fro at three pixels a tick") {
    Match match{level_with("circular_saws = [{ x = 130, patrol_x0 = 100, patrol_x1 = 160 }]")};
    match.run(10);
    CHECK(match.dangers().at(0) == Box{164, 144, 24, 24});
    CHECK(match.entities(Sprite::saw).at(0).rotation == 120);
    match.run(21);
    CHECK(match.world.things.saws[0].x == 103);
}

TEST_CASE("axes swing by sixty degrees or spin") {
    Match match{level_with(
        "axe_traps = [{ pillar_x = 200 }, { pillar_x = 300.5, y = 50.5, mode = 'spin' }]")};
    match.run(30);
    // The first blade is at (224 - 42 sin 60, 128 + 42 cos 60), the second at (324.5 - 42, 54.5).
    const std::vector<Box> blades = match.dangers();
    CHECK(blades.at(0).x == 173);
    CHECK(blades.at(0).y == Approx(135).margin(1));
    CHECK(blades.at(1) == Box{268, 40, 28, 28});
    match.run(120);
    CHECK(match.entities(Sprite::axe).at(0).rotation == Approx(60));
    CHECK(match.entities(Sprite::axe).at(1).rotation == Approx(90));
}

TEST_CASE("a flame rises, turns over, falls and rests, and the next in its list starts later") {
    Match match{level_with("floor_gaps = [208, 304]\nfire_flames = [{ x = 208 }, { x = 304 }]")};
    const Flame& flame = match.world.things.flames[0];
    const auto ticks_until = [&](Flame::State state) {
        return match.run_until([&] { return flame.state == state; });
    };
    CHECK(match.dangers().empty());
    CHECK(match.world.things.flames[1].timer == 0.5F);
    CHECK(ticks_until(Flame::State::rising) == 1);
    CHECK(ticks_until(Flame::State::flipping) == 42);
    CHECK(match.dangers().at(0) == Box{217, 132, 14, 15});  // y = 300 - 385 + 200.67.
    CHECK(ticks_until(Flame::State::falling) == 8);
    CHECK(match.entities(Sprite::fire_flame).at(0).rotation == 180);
    CHECK(ticks_until(Flame::State::waiting) == 41);
    CHECK(ticks_until(Flame::State::rising) == 91);
}

TEST_CASE("a loop is ridden clockwise from its top-left cell") {
    const Rail rail{.x = 100, .y = 50, .columns = 4, .rows = 3};
    CHECK(rail.cell_count() == 10);
    CHECK(rail.point(0) == Point{108, 58});
    CHECK(rail.point(3.5F) == Point{156, 66});
    CHECK(rail.point(6) == Point{140, 90});
    CHECK(rail.point(9.5F) == Point{108, 66});
    Rider rider{9.9F};
    rider.advance({rail, 0, 12});
    CHECK(rider.along == Approx(0.1));
}

TEST_CASE("a spike block on an open rail waits to be seen, then flies off its end") {
    Match match{
        level_with("rails = [{ layout = 'HORIZ', x = 604, y = 100, w = 3 }]\n"
                   "spike_blocks = [{ speed = 7 }]")};
    const SpikeBlock& block = match.world.things.spike_blocks[0];
    match.player().camera = 200.9F;
    match.run();
    CHECK(block.corner == Point{600, 96});
    CHECK(match.dangers().at(0) == Box{600, 96, 24, 24});
    match.player().camera = 201;
    CHECK(match.run_until([&] { return block.state == SpikeBlock::State::flying; }) == 18);
    CHECK(block.corner.x == Approx(600 + (17 * 112.0 / 60)));
    CHECK(match.run_until([&] { return match.dangers().empty(); }) == 55);
    match.run(1000);
    CHECK(match.entities(Sprite::spike_block).empty());
}

TEST_CASE("a spike block turns round at a cap") {
    Match match{
        level_with("rails = [{ layout = 'HORIZ', x = 604, y = 100, w = 3, end_cap = 1 }]\n"
                   "spike_blocks = [{ speed = 7 }]")};
    match.run(18 + 6);
    CHECK(match.world.things.spike_blocks[0].corner.x == Approx(620.8));
}

TEST_CASE("a crumbling platform holds for 46 ticks and a brick for 12") {
    Match match{
        level_with("float_platforms = [{ mode = 'CRUMBLE', x = 100, y = 100 }]\n"
                   "bridges = [{ x = 200, y = 100, brick_count = 3 }]")};
    const Things& things = match.world.things;
    match.put(84, 100);
    CHECK(match.run_until([&] { return things.platforms[0].fall_speed > 0; }) == 46);
    match.put(200, 100);
    CHECK(match.run_until([&] { return !things.bricks[1].holds(); }) == 12);
    match.run(1000);
    CHECK(match.entities(Sprite::brick).size() == 2);
    CHECK(match.entities(Sprite::crumble_platform).empty());
}

TEST_CASE("a coin scores, and buys a life at each threshold passed") {
    Match match{
        level_with("coin_score = 250\nscore_per_life = 100\ncoins = [{ x = 32, y = 236 }]")};
    match.run(1000);
    CHECK(match.tally().score == 250);
    CHECK(match.tally().lives == 5);
    CHECK(match.tally().next_life_score == 300);
    CHECK(match.heard(Sound::coin) == 1);
    CHECK(match.heard(Sound::extra_life) == 1);
}

TEST_CASE("score and lives stop at the largest 32-bit number") {
    Match match{level_with("score_per_life = 1\ncoins = [{ x = 32, y = 236 }]")};
    match.tally().score = INT32_MAX - 5;
    match.run();
    CHECK(match.tally().score == INT32_MAX);
    CHECK(match.tally().lives == INT32_MAX);
}

TEST_CASE("a star adds a heart up to three, and is used up even then") {
    const std::string star = " = [{ x = 32, y = 236 }]\n";
    Match match{level_with("initial_hearts = 1\nstar_yellows" + star + "star_greens" + star +
                           "star_reds" + star)};
    match.run(2);
    CHECK(match.tally().hearts == 3);
    CHECK(match.heard(Sound::star) == 3);
}

TEST_CASE("a pickup is missed in the tick that costs a life") {
    Match match{
        level_with("initial_hearts = 1\nspike_rows = [{ x = 32 }]\n"
                   "coins = [{ x = 32, y = 236 }]")};
    match.run();
    CHECK(match.tally().lives == 2);
    CHECK(match.tally().score == 0);
}

}  // namespace
}  // namespace tickline::platformer
