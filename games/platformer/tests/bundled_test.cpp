#include <set>

#include "sim/script/script.hpp"

#include "games/platformer/tests/match.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline::platformer {
namespace {

TEST_CASE("the bundled levels chain, and their scripts reach each exit unhurt") {
    const std::uint32_t seed = GENERATE(0U, 1U, 77U);
    std::string name = "meadow";
    Match match{parse(bundled(name)), 1, seed};
    for (const char* next : {"lagoon", "caldera", "meadow"}) {
        CAPTURE(seed, name);
        const std::int32_t score_before = match.tally().score;
        const Script script =
            load_script(test::levels_dir() / "scripts" / (name + ".txt"), Game::input());
        for (Tick tick = 1; tick <= script.length(); ++tick) {
            match.hold(script.at(tick));
            match.run();
        }
        REQUIRE(match.events.round_over);
        CHECK(match.tally().score > score_before);
        match.run_until([&] { return match.events.change_level; });
        name = Game::next_level(match.level);
        REQUIRE(name == next);
        match.level = parse(bundled(name));
        Game::enter_level(match.world, match.level);
    }
    CHECK(match.heard(Sound::hit) + match.heard(Sound::splash) == 0);
}

TEST_CASE("whoever climbs anything in a bundled level can walk off its top onto a ledge") {
    const std::string name = GENERATE("arena", "meadow", "lagoon", "caldera");
    const Button side = GENERATE(Button::left, Button::right);
    Level level = parse(bundled(name));
    level.enemies.clear();
    for (const ClimbablePlan& climb : level.climbables) {
        CAPTURE(name, side, climb.x);
        Match match{level};
        match.run();
        // What hangs low enough to be grabbed from the floor has to hold from there.
        const float bottom = climb.y + real(climb.height);
        match.put(climb.x - 16, bottom > floor_top - 32 ? floor_top : bottom);
        match.hold(holding(Button::up));
        REQUIRE(match.run_until([&] { return match.body().head() <= climb.y; }) > 0);
        match.hold(holding(side));
        match.run_until([&] { return match.body().on_ground; });
        CHECK(match.body().feet() < climb.y + 24);
    }
}

TEST_CASE("meadow's last ladder leads to the exit without a jump") {
    Match match{parse(bundled("meadow"))};
    match.run();
    match.put(match.level.climbables.back().x - 16, floor_top);
    match.hold(holding(Button::up));
    match.run(3 * ticks_per_second);
    match.hold(holding(Button::right));
    CHECK(match.run_until([&] { return match.events.round_over; }) > 0);
}

TEST_CASE("a player who waits at a bundled level's start or checkpoint comes to no harm") {
    const std::string name = GENERATE("arena", "meadow", "lagoon", "caldera");
    Level level = parse(bundled(name));
    std::vector<Point> places = std::exchange(level.checkpoints, {});
    places.push_back(level.start);
    for (const Point place : places) {
        CAPTURE(name, place.x);
        level.start = place;
        Match match{level};
        match.run(30 * ticks_per_second);
        CHECK(match.heard(Sound::hit) + match.heard(Sound::life_lost) == 0);
    }
}

TEST_CASE("between them the bundled levels show every kind of thing") {
    std::set<int> seen;
    for (const char* name : {"meadow", "lagoon", "caldera"}) {
        Match match{parse(bundled(name))};
        match.run();
        for (const Entity& entity : match.scene().entities) seen.insert(entity.sprite);
        for (const Prop& prop : Game::stage(match.level).props) seen.insert(prop.sprite);
    }
    for (int sprite = 0; sprite < static_cast<int>(Sprite::hud_heart); ++sprite) {
        CHECK(seen.contains(sprite));
    }
}

TEST_CASE("bots roam the whole arena, keep moving and never end the match") {
    constexpr Slot players = 16;
    constexpr int ticks = 30 * ticks_per_second;
    Match match{parse(bundled("arena")), players};
    std::vector<Bot> bots;
    bots.reserve(players);
    for (Slot slot = 0; slot < players; ++slot) bots.push_back({Random{slot + 1U}});
    std::array<int, 8> visits{};
    int idle = 0;
    for (int tick = 0; tick < ticks; ++tick) {
        const Scene scene = match.scene();
        for (PlayerInput& in : match.inputs) in.input = Game::play(bots[in.slot], scene, in.slot);
        match.run();
        for (const Player& player : match.world.players) {
            ++visits.at(static_cast<std::size_t>(player.body.centre() / 100));
            if (player.body.gait == Gait::idle) ++idle;
        }
    }
    CHECK(std::ranges::min(visits) > players * ticks / 20);
    CHECK(idle < players * ticks / 20);
    CHECK(match.heard(Sound::jump) > players * 10);
    CHECK(match.heard(Sound::life_lost) + match.heard(Sound::exit) == 0);
}

}  // namespace
}  // namespace tickline::platformer
