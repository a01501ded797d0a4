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
