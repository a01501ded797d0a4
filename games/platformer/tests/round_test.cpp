#include "games/platformer/tests/match.hpp"
#include "tests/support/catch.hpp"

namespace tickline::platformer {
namespace {

constexpr auto crossing = R"(
floor_gaps = [608]
last_star = { x = 1000, y = 230, next_phase = "levels/next.toml" }
coins = [{ x = 116, y = 236 }]
star_reds = [{ x = 116, y = 236 }]
spiders = [{ x = 1200, vx = 6, patrol_x0 = 1200, patrol_x1 = 1600 }]
)";
constexpr float at_pickups = 100;
constexpr float at_exit = 990;

void drown(Match& match, Slot slot = 0) {
    match.put(600, 290, slot);
    match.run();
}

TEST_CASE("a lone player's lost life resets all but the coins") {
    Match match{level_with(crossing)};
    match.put(at_pickups, 252);
    match.run(60);
    const auto generation = match.entities(Sprite::spider).at(0).generation;
    drown(match);
    CHECK(match.world.things.enemies[0].x == 1200);
    CHECK(match.entities(Sprite::spider).at(0).generation != generation);
    CHECK(match.entities(Sprite::star_red).size() == 1);
    CHECK(match.entities(Sprite::coin).empty());
    CHECK(match.tally().score == 100);
}

TEST_CASE("in company a lost life respawns that player only") {
    Match match{level_with(crossing), 2};
    match.put(at_pickups, 252, 1);
    match.run(59);
    drown(match);
    CHECK(match.body(0).x == 16);
    CHECK(match.tally(0).lives == 2);
    CHECK(match.body(1).x == at_pickups);
    CHECK(match.tally(1).lives == 3);
    CHECK(match.world.things.enemies[0].x == Approx(1206));
    CHECK(match.entities(Sprite::star_red).empty());
}

TEST_CASE("three seconds after a game over the player starts afresh") {
    const Slot players = GENERATE(Slot{1}, Slot{2});
    Match match{level_with(crossing), players};
    match.put(at_pickups, 252);
    match.run();
    for (int life = 0; life < 4; ++life) drown(match);
    CHECK(match.scene().players.at(0).status == PlayerStatus::out);
    CHECK_FALSE(match.entities(Sprite::player).at(0).has(Entity::shown));
    CHECK(match.heard(Sound::game_over) == 1);
    CHECK(match.run_until([&] { return match.player().status == PlayerStatus::playing; }) == 180);
    CHECK(match.scene().players.at(0).hud == std::array{3, 3, 0, 0});
    CHECK(match.body().x == 16);
    CHECK(match.entities(Sprite::coin).size() == (players == 1 ? 1 : 0));
}

TEST_CASE("in company pickups return after ten seconds") {
    Match match{level_with(crossing), 2};
    match.put(at_pickups, 252);
    match.run();
    match.put(16, 252);
    CHECK(match.run_until([&] { return !match.entities(Sprite::coin).empty(); }) == 600);
}

TEST_CASE("in company what has fallen returns after five seconds") {
    const auto [keys, sprite] = GENERATE(table<const char*, Sprite>(
        {{"float_platforms = [{ mode = 'CRUMBLE', x = 100, y = 100 }]", Sprite::crumble_platform},
         {"bridges = [{ x = 100, y = 100 }]", Sprite::brick},
         {"rails = [{ layout = 'HORIZ', x = 200, w = 2 }]\nspike_blocks = [{ speed = 1 }]",
          Sprite::spike_block}}));
    Match match{level_with(keys), 2};
    const auto shown = [&match, kind = sprite] { return match.entities(kind); };
    const std::vector<Entity> at_first = shown();
    match.put(84, 100);
    match.run_until([&] { return shown().empty(); });
    CHECK(match.run_until([&] { return !shown().empty(); }) == 300);
    CHECK(shown() == at_first);
}

TEST_CASE("shared things advance once a tick, however many ride them") {
    const Level level = level_with(R"(
        rails = [{ layout = "HORIZ", x = 200, y = 100, w = 9 }]
        float_platforms = [{ mode = "CRUMBLE", x = 100, y = 100 }, { mode = "RAIL", speed = 2 }])");
    Match few{level, 2};
    Match many{level, 12};
    for (Match* match : {&few, &many}) {
        for (const Player& player : match->world.players) {
            match->put(player.slot % 2 == 0 ? 84 : 184, 100, player.slot);
        }
        match->run(60);
    }
    CHECK(few.body(1).x == Approx(216));
    CHECK(few.view(1) == many.view(1));
    CHECK(many.body(11).x == few.body(1).x);
}

TEST_CASE("a pickup that several reach at once goes to one, and to each as often") {
    Match match{level_with("coin_score = 1\ncoins = [{ x = 32, y = 236 }]"), 3};
    for (int tie = 0; tie < 3000; ++tie) {
        match.world.things.pickup_away_ticks[0] = 0;
        match.run();
    }
    CHECK(match.heard(Sound::coin) == 3000);
    for (const Player& player : match.world.players) {
        CHECK(player.tally.score == Approx(1000).margin(100));
    }
}

TEST_CASE("any player's camera wakes a spike block") {
    Match match{level_with("rails = [{ layout = 'HORIZ', x = 900, w = 9 }]\n"
                           "spike_blocks = [{ speed = 1 }]"),
                2};
    match.run(60);
    CHECK(match.world.things.spike_blocks[0].state == SpikeBlock::State::waiting);
    match.put(800, 252, 1);
    match.run(60);
    CHECK(match.world.things.spike_blocks[0].state == SpikeBlock::State::riding);
}

TEST_CASE("a lone player at the exit goes straight to the results, where nothing moves") {
    Match match{level_with(crossing)};
    match.put(at_exit, 252);
    match.run();
    CHECK(match.events.round_over);
    CHECK(match.events.results == std::vector<PlayerResult>{{0, 0, true}});
    const std::vector<Entity> at_the_end = match.scene().entities;
    match.hold(holding(Button::right));
    CHECK(match.run_until([&] { return match.events.change_level; }) == 300);
    CHECK(match.scene().entities == at_the_end);
    match.run();
    CHECK(match.events.change_level);
}

TEST_CASE("in company the first at the exit starts a countdown of ten seconds") {
    Match match{level_with(crossing), 4};
    match.tally(0).score = 5;
    match.tally(1).score = 900;
    match.tally(3).score = 7;
    match.put(at_exit, 252, 2);
    match.run();
    CHECK(match.scene().phase == Phase::countdown);
    CHECK(match.scene().seconds_left == 10);
    match.run(100);
    match.put(at_exit, 252, 3);
    CHECK(match.run_until([&] { return match.events.round_over; }) == 500);
    CHECK(match.events.results ==
          std::vector<PlayerResult>{{3, 7, true}, {2, 0, true}, {1, 900, false}, {0, 5, false}});
    CHECK(match.heard(Sound::exit) == 2);
}

TEST_CASE("the tally carries into a next level, but not into a repeat") {
    const bool chained = GENERATE(true, false);
    Match match{level_with(crossing)};
    CHECK(Game::next_level(match.level) == "next");
    if (!chained) match.level.next_level.clear();
    match.tally() = {.hearts = 1, .lives = 7, .score = 1500, .next_life_score = 2000};
    match.put(at_exit, 252);
    match.run_until([&] { return match.events.change_level; });

    match.level = level_with("player_start_x = 50\nplayer_start_y = 252\ninitial_lives = 9");
    Game::enter_level(match.world, match.level);
    CHECK(Game::valid(match.world, match.level));
    match.run();
    CHECK(match.scene().phase == Phase::playing);
    CHECK(match.body().x == 50);
    CHECK(match.scene().players.at(0).hud ==
          (chained ? std::array{1, 7, 1500, 0} : std::array{3, 9, 0, 0}));
    CHECK(match.tally().next_life_score == (chained ? 2000 : 1000));
}

TEST_CASE("a round ends even if the player who reached the exit leaves") {
    Match match{level_with(crossing), 2};
    match.put(at_exit, 252, 1);
    match.run();
    match.leave(1);
    CHECK(match.run_until([&] { return match.events.round_over; }) == 600);
    match.join(5);
    CHECK(match.run_until([&] { return match.events.change_level; }) == 300);
    CHECK(match.scene().players.size() == 2);
}

TEST_CASE("a player's input counts from the tick of joining") {
    Match match{level_with(""), 0};
    match.join(7);
    match.hold(holding(Button::jump), 7);
    match.run();
    CHECK(match.events.cues == std::vector<Cue>{{static_cast<std::uint8_t>(Sound::jump), 7}});
}

TEST_CASE("a room that has emptied waits as new for the next player") {
    Match match{level_with(crossing)};
    match.put(at_pickups, 252);
    match.run();
    match.put(at_exit, 252);
    match.run(10);
    match.leave(0);
    match.run(100);
    CHECK(match.scene().phase == Phase::playing);
    CHECK(match.entities(Sprite::coin).size() == 1);
    CHECK(match.world.things.enemies[0].x == 1200);
}

}  // namespace
}  // namespace tickline::platformer
