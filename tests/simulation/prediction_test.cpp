#include <cmath>

#include "tests/simulation/common.hpp"

namespace tickline::simulation {
namespace {

// The player starts on a platform that runs to and fro.
constexpr const char* ferry_level = R"(
format_version = 1
name = "Ferry"
screen_count = 2
player_start_x = 100.0
player_start_y = 150.0

[[rails]]
layout = "HORIZ"
x = 112
y = 172
w = 16
h = 0
end_cap = 1

[[float_platforms]]
mode = "RAIL"
x = 112.0
y = 172.0
tile_count = 8
rail_index = 0
speed = 3.0
t_offset = 0.0

[last_star]
x = 760.0
y = 40.0
)";

float own_x(const Actor& actor) {
    REQUIRE(actor.own_entity() != nullptr);
    return actor.own_entity()->position.x;
}

}  // namespace

TEST_CASE("alone at 200 ms with nothing lost, no level brings a correction") {
    const Play play = GENERATE(Play::randomly, Play::like_a_bot);
    for (const auto& entry : bundled_levels().levels) {
        const std::string& name = entry.first;
        // A bot of ctf goes shopping, and no client predicts what a command does.
        if (play == Play::like_a_bot && entry.second->game().takes_commands) continue;
        CAPTURE(name, play);
        Match match{{.level = name}};
        ActorOptions options{.draws = false, .play = play, .link = {200ms}};
        if (entry.second->game().has_seats) options.client.settings = "bots = 0";
        Actor& actor = match.join(options);
        match.run_for(30s);
        REQUIRE(actor.client().session()->predicting);
        CHECK(actor.stats().inputs_late == 0);
        // At a change of level the server goes on with an input that the client has forgotten.
        CHECK(actor.stats().corrections < actor.client().session()->serial);
        // So the hashes were compared, and agreed.
        CHECK(match.server().host().stats().exact_views.get() <=
              5 * actor.client().session()->serial);
    }
}

TEST_CASE("a moving platform carries the predicted player with no correction and no slip") {
    Match match{{.level = "ferry", .level_text = ferry_level}};
    Actor& actor = match.join({.play = Play::by_hand, .link = {200ms}, .frame_time = 7ms});
    match.run_for(1s);
    std::vector<float> xs;
    std::vector<float> from_platform;
    actor.on_frame = [&](const Frame& frame) {
        const auto platform = std::ranges::find_if(
            frame.scene.entities, [](const Entity& each) { return each.has(Entity::shared); });
        xs.push_back(own_x(actor));
        from_platform.push_back(xs.back() - platform->position.x);
    };
    match.run_for(3s);
    CHECK(std::ranges::max(xs) - std::ranges::min(xs) > 100);
    CHECK(std::ranges::max(from_platform) - std::ranges::min(from_platform) < 1);

    for (int hop = 0; hop < 10; ++hop) {
        actor.client().hold(holding(actor, "jump"));
        match.run_for(100ms);
        actor.client().hold({});
        match.run_for(700ms);
    }
    CHECK(actor.stats().corrections == 0);
}

TEST_CASE("a key shows in the very next frame, at any frame rate") {
    const std::string level = GENERATE("arena", "ship");
    const int rate = GENERATE(30, 60, 144, 500);
    CAPTURE(level, rate);
    Match match{{.level = level}};
    Actor& actor =
        match.join({.play = Play::by_hand, .link = {200ms}, .frame_time = Duration{1s} / rate});
    match.run_for(2s);
    const Entity before = *actor.own_entity();
    actor.client().hold(holding(actor, "right"));
    match.run_for(actor.frame_time);
    // By its rules a ship tilts a tick before it moves.
    CHECK(actor.own_entity()->rotation > before.rotation);
    if (level == "arena") CHECK(own_x(actor) > before.position.x);
}

TEST_CASE("a thin client sees its key only after the round trip") {
    Match match;
    Actor& actor = match.join({.predicts = false, .play = Play::by_hand, .link = {200ms}});
    match.run_for(2s);
    const float before = own_x(actor);
    actor.client().hold(holding(actor, "right"));
    match.run_for(200ms);
    CHECK(own_x(actor) == before);
    match.run_for(200ms);
    CHECK(own_x(actor) > before);
    CHECK(match.server().host().stats().exact_views.get() == 0);
}

TEST_CASE("a press shorter than a tick reaches the server, for one tick") {
    Match match;
    Actor& actor = match.join({.play = Play::by_hand});
    match.run_for(1s);
    actor.client().hold(holding(actor, "jump"));
    actor.client().hold({});
    match.run_for(1s);
    const auto& records = match.oracle().history(Match::room_name).records;
    CHECK(std::ranges::count_if(records, [](const Oracle::Record& record) {
              return record.inputs.at(0).input != Input{};
          }) == 1);
}

TEST_CASE("a correction is spread over several frames, and ends at the truth") {
    Match match{{.level = "ship"}};
    Actor& actor = match.join({.play = Play::by_hand, .link = {100ms}});
    match.run_for(1s);
    const float start = own_x(actor);
    actor.up.faults.cut_until = match.now() + 350ms;
    actor.client().hold(holding(actor, "right"));
    match.run_for(120ms);
    actor.client().hold({});

    float last = own_x(actor);
    float furthest = last;
    float largest_step_back = 0;
    actor.on_frame = [&](const Frame&) {
        largest_step_back = std::max(largest_step_back, last - own_x(actor));
        last = own_x(actor);
        furthest = std::max(furthest, last);
    };
    match.run_for(1500ms);
    CHECK(actor.stats().corrections >= 1);
    CHECK(furthest - start > 4);
    CHECK(largest_step_back < (furthest - start) / 3);
    CHECK(last == Approx(start).margin(0.05));
}

TEST_CASE("each of the player's own sounds plays once, predicted or not") {
    const std::string level = GENERATE("arena", "ship");
    const bool predicts = GENERATE(true, false);
    const double loss = GENERATE(0.0, 0.05);
    CAPTURE(level, predicts, loss);
    Match match{{.level = level}};
    Actor& actor =
        match.join({.predicts = predicts, .play = Play::by_hand, .link = {200ms, 0ms, loss}});
    match.run_for(1s);
    for (int press = 0; press < 12; ++press) {
        actor.client().hold(holding(actor, level == "ship" ? "fire" : "jump"));
        match.run_for(100ms);
        actor.client().hold({});
        match.run_for(700ms);
    }
    // The game may sound on by itself, so the two counts are compared when none is in flight.
    const auto& caused = match.oracle().history(Match::room_name).cues_by_player;
    CHECK(caused.at(0) >= 6);
    CHECK(match.run_until([&] { return actor.own_cues_played == caused.at(0); }, 2s));
}

TEST_CASE("another player moves evenly on a jittery, lossy link, at any frame rate") {
    const int rate = GENERATE(25, 60, 144);
    CAPTURE(rate);
    Match match{{.level = "ship"}};
    Actor& mover = match.join({.play = Play::by_hand});
    Actor& viewer = match.join(
        {.play = Play::by_hand, .link = {100ms, 30ms, 0.05}, .frame_time = Duration{1s} / rate});
    match.run_for(2s);
    mover.client().hold(holding(mover, "right"));
    match.run_for(600ms);

    std::vector<float> xs;
    viewer.on_frame = [&](const Frame& frame) {
        xs.push_back(frame.scene.entity(frame.scene.player(0)->entity)->position.x);
    };
    match.run_for(500ms);
    const float mean_step = (xs.back() - xs.front()) / static_cast<float>(xs.size() - 1);
    REQUIRE(mean_step > 0);
    for (std::size_t i = 1; i < xs.size(); ++i) {
        CHECK(xs[i] - xs[i - 1] == Approx(mean_step).epsilon(0.25));
    }
}

}  // namespace tickline::simulation
