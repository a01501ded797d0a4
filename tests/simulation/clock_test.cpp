#include "tests/simulation/common.hpp"
#include "tests/simulation/harness/profiles.hpp"

namespace tickline::simulation {

TEST_CASE("at 150 ms, 20 ms of jitter and 5% loss, 99.5% of inputs are on time") {
    const std::string level = GENERATE("arena", "ship");
    const auto seed = GENERATE(range(0U, 3U));
    CAPTURE(level, seed);
    CHECK(measure_link(level, {150ms, 20ms, 0.05}, 1, 60s, seed).on_time >= 0.995);
}

TEST_CASE("at 100 ms, 20 ms of jitter and 2% loss, a datagram of inputs takes under 45 bytes") {
    const LinkFigures figures = measure_link("arena", {100ms, 20ms, 0.02}, 4, 20s, 1);
    CHECK(figures.bytes_up_per_second / ticks_per_second < 45);
    CHECK(figures.on_time >= 0.995);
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

TEST_CASE("half a second after a stall of the room or the link, input latency is normal again") {
    const bool of_room = GENERATE(true, false);
    const Duration length = GENERATE(as<Duration>{}, 100ms, 200ms, 300ms, 450ms, 1s, 4s);
    const Duration round_trip = GENERATE(as<Duration>{}, 2ms, 100ms);
    CAPTURE(of_room, in_ms(length), in_ms(round_trip));
    Match match;
    Actor& actor = match.join({.draws = false, .link = {round_trip}});
    match.run_for(4s);
    const Duration normal = actor.input_latencies.back();

    if (of_room) {
        match.server().host().freeze(Match::room_name, match.now());
        match.run_for(length);
        match.server().host().thaw(Match::room_name, match.now());
    } else {
        // A queue on the way up, which fills and then takes as long again to empty.
        const Tick ticks = std::min<Duration>(length, 300ms) / tick_duration;
        for (Tick tick = 1 - ticks; tick <= ticks; ++tick) {
            actor.up.faults.impairment = {round_trip + duration_of(ticks - std::abs(tick))};
            match.run_for(tick_duration);
        }
    }
    // What falls due from then on is heard of one latency later.
    match.run_for(500ms + normal);
    actor.input_latencies.clear();
    CHECK(measure(match, actor, 2s).inputs_late == 0);
    CHECK(actor.input_latencies.size() == Approx(120).margin(2));
    CHECK(in_ms(std::ranges::max(actor.input_latencies)) <= in_ms(normal + tick_duration) + 1);
    match.converge(1s);
}

TEST_CASE("a link that keeps holding inputs up gets a lead that covers it") {
    Match match;
    Actor& actor = match.join({.draws = false, .link = {40ms}});
    const auto late_in_a_second = [&] {
        actor.up.faults.impairment = {240ms};
        const std::uint64_t late = measure(match, actor, 300ms).inputs_late;
        actor.up.faults.impairment = {40ms};
        return late + measure(match, actor, 700ms).inputs_late;
    };
    match.run_for(2s);
    CHECK(late_in_a_second() > 0);
    late_in_a_second();
    for (int second = 0; second < 10; ++second) CHECK(late_in_a_second() == 0);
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
