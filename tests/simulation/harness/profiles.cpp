#include "tests/simulation/harness/profiles.hpp"

#include <algorithm>

#include "tests/simulation/harness/machine.hpp"

namespace tickline::simulation {
namespace {

struct Totals {
    double on_time = 0;
    double late = 0;
    double corrections = 0;
    double bytes_up = 0;
    double bytes_down = 0;
};

Totals totals_of(Match& match) {
    const RoomStats& host = match.server().host().stats();
    Totals totals{static_cast<double>(host.inputs_on_time.get()),
                  static_cast<double>(host.inputs_late.get())};
    for (const auto& actor : match.actors()) {
        totals.corrections += static_cast<double>(actor->stats().corrections);
        totals.bytes_up += static_cast<double>(actor->stats().bytes_sent);
        totals.bytes_down += static_cast<double>(actor->stats().bytes_received);
    }
    return totals;
}

}  // namespace

LinkFigures measure_link(const std::string& level, const Impairment& link, int players,
                         Duration length, std::uint32_t seed) {
    Match match{{.seed = seed, .level = level}};
    for (int i = 0; i < players; ++i) {
        match.join({.draws = false, .play = Play::like_a_bot, .link = link});
    }
    match.run_for(std::chrono::seconds{2});
    const Totals before = totals_of(match);
    std::vector<Duration>& latencies = match.actors().front()->input_latencies;
    latencies.clear();
    match.run_for(length);
    const Totals after = totals_of(match);

    const double seconds = std::chrono::duration<double>{length}.count() * players;
    const double on_time = after.on_time - before.on_time;
    std::ranges::sort(latencies);
    return {on_time / (on_time + after.late - before.late),
            (after.corrections - before.corrections) * 60 / seconds,
            (after.bytes_up - before.bytes_up) / seconds,
            (after.bytes_down - before.bytes_down) / seconds, latencies.at(latencies.size() / 2)};
}

std::vector<std::uint8_t> record_reference_room(Duration length) {
    Match match;
    Fleet fleet{match};
    Machine& machine = fleet.add(match.server());
    for (int i = 0; i < 16; ++i) {
        match.join({.predicts = false, .draws = false, .play = Play::like_a_bot});
    }
    match.run_for(length);
    machine.stop(Machine::Death::sigterm);
    return machine.first_recording();
}

}  // namespace tickline::simulation
