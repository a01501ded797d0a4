#include "tests/simulation/common.hpp"
#include "tests/simulation/harness/profiles.hpp"

namespace tickline::simulation {

TEST_CASE("at 150 ms, 20 ms of jitter and 5% loss, 99.5% of inputs are on time") {
    const std::string level = GENERATE("arena", "ship");
    const auto seed = GENERATE(range(0U, 3U));
    CAPTURE(level, seed);
    CHECK(measure_link(level, {150ms, 20ms, 0.05}, 1, 60s, seed).on_time >= 0.995);
}

TEST_CASE("on a clean link an input takes one or two ticks, at whatever phase the client wakes") {
    Match match;
    for (int i = 0; i < 16; ++i) match.join({.predicts = false, .draws = false});
    match.run_for(4s);
    for (const auto& actor : match.actors()) actor->input_latencies.clear();
    match.run_for(5s);
    for (const auto& actor : match.actors()) {
        CHECK(actor->stats().inputs_late == 0);
        CHECK(actor->input_latencies.size() == Approx(300).margin(2));
        CHECK(in_ms(std::ranges::min(actor->input_latencies)) >= 16);
        CHECK(in_ms(std::ranges::max(actor->input_latencies)) <= 37);
    }
}

TEST_CASE("a drifting clock neither makes inputs late nor lets them pile up") {
    const double drift = GENERATE(-0.005, -0.0002, 0.0002, 0.005);
    CAPTURE(drift);
    Match match;
    Actor& actor = match.join({.draws = false, .link = {80ms}, .drift = drift});
    match.run_for(60s);
    CHECK(actor.stats().inputs_late == 0);
    CHECK(in_ms(actor.input_latencies.back()) < 80 + 50);
}

TEST_CASE("the lead follows the latency up within a second, and down again") {
    Match match;
    Actor& actor = match.join({.link = {40ms}});
    match.run_for(3s);
    CHECK(in_ms(actor.stats().round_trip) == Approx(48).margin(10));

    actor.impair({300ms});
    match.run_for(1s);
    CHECK(measure(match, actor, 3s).inputs_late == 0);
    CHECK(in_ms(actor.stats().round_trip) == Approx(308).margin(10));

    actor.impair({40ms});
    CHECK(measure(match, actor, 7s).inputs_late == 0);
    CHECK(in_ms(actor.input_latencies.back()) < 40 + 45);
}

TEST_CASE("a client at 10 frames a second stays on time for a minute") {
    const std::string level = GENERATE("arena", "ship");
    Match match{{.level = level}};
    Actor& actor = match.join({.link = {60ms}, .frame_time = 100ms});
    match.run_for(2s);
    const ClientStats minute = measure(match, actor, 60s);
    CHECK(minute.inputs_late == 0);
    CHECK(minute.snapshots == Approx(3600).margin(60));
    CHECK(minute.resumes == 0);
    match.converge(1s);
}

TEST_CASE("one slow frame does not deepen the lead") {
    Match match;
    Actor& actor = match.join();
    match.run_for(4s);
    const Duration lead = actor.stats().input_lead;
    actor.suspend(200ms);
    match.run_for(500ms);
    CHECK(in_ms(actor.stats().input_lead) == Approx(in_ms(lead)).margin(3));
}

TEST_CASE("a room that stands still for a while is found again") {
    const Duration pause = GENERATE(Duration{100ms}, Duration{1s}, Duration{4s});
    Match match;
    Actor& actor = match.join({.link = {60ms}});
    match.run_for(2s);
    match.server().host().freeze(Match::room_name, match.now());
    match.run_for(pause);
    match.server().host().thaw(Match::room_name, match.now());
    match.run_for(8s);
    match.converge(1s);
    CHECK(in_ms(actor.input_latencies.back()) < 60 + 50);
}

TEST_CASE("a script's inputs reach the server one for each tick, from the first") {
    Match match;
    std::vector<Tick> asked;
    ActorOptions options{.play = Play::by_hand, .link = {120ms, 10ms}};
    options.client.input = [&](Tick tick) {
        asked.push_back(tick);
        return Input{static_cast<std::uint16_t>(asked.size() % 8)};
    };
    Actor& actor = match.join(options);
    match.run_for(3s);
    REQUIRE(asked.size() > 170);
    for (std::size_t i = 0; i < 150; ++i) {
        const Oracle::Record* record = match.oracle().history(Match::room_name).find(asked[i]);
        REQUIRE(asked[i] == asked[0] + static_cast<Tick>(i));
        REQUIRE(record->inputs.at(0).input.buttons == (i + 1) % 8);
    }
    CHECK(actor.stats().inputs_late == 0);
}

}  // namespace tickline::simulation
