// One tick of one room. The argument is its number of players.

#include <benchmark/benchmark.h>

#include "tests/bench/micro/played_room.hpp"

namespace tickline::bench {
namespace {

void step(benchmark::State& state, const char* level) {
    const PlayedRoom room{level, state.range(0)};
    Events events;
    while (state.KeepRunningBatch(std::ssize(room.moments))) {
        const auto simulation = room.start();
        for (const auto& moment : room.moments) simulation->step(moment.inputs, events);
    }
}
BENCHMARK_CAPTURE(step, arena, "arena")->Arg(16)->Arg(256);
BENCHMARK_CAPTURE(step, caldera, "caldera")->Arg(16);
BENCHMARK_CAPTURE(step, ship, "ship")->Arg(16);

void pose(benchmark::State& state, const char* level) {
    const PlayedRoom room{level, state.range(0)};
    const auto simulation = room.start();
    Events events;
    for (const auto& moment : room.moments) simulation->step(moment.inputs, events);
    Scene scene;
    while (state.KeepRunning()) simulation->pose(scene);
}
BENCHMARK_CAPTURE(pose, arena, "arena")->Arg(16)->Arg(256);

}  // namespace
}  // namespace tickline::bench
