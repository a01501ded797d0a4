#include "game.hpp"

#include <filesystem>
#include <iostream>
#include <tickline/program.hpp>
#include <tickline/testing.hpp>

namespace {

using namespace game;

int failures = 0;

void check(bool holds, const std::string& otherwise) {
    if (holds) return;
    std::cerr << otherwise << '\n';
    ++failures;
}

// Replays, recovery and prediction rest on this.
void every_level_is_deterministic() {
    for (const auto& file : std::filesystem::directory_iterator{"levels"}) {
        if (file.path().extension() != ".toml") continue;
        const auto fault = check_determinism(program_games(), file.path());
        check(!fault, file.path().string() + ": " + (fault ? fault->message : ""));
    }
}

// The rules are plain functions, so a test needs no server.
void running_over_the_gem_scores() {
    const game::Level level{.speed = 100, .spots = {{150, 150}, {10, 10}}};
    World world = Game::start(level, 1);
    world.round.goal = 5;
    Game::join(world, level, 0, {"Ada"});
    const PlayerInput running{.slot = 0, .input = Input{}.hold(right)};
    Events events;
    for (int tick = 0; tick < ticks_per_second; ++tick) {
        Game::step(world, level, {&running, 1}, events);
    }
    check(world.players[0].gems == 1, "Running over the gem does not score.");
}

}  // namespace

int main() {
    every_level_is_deterministic();
    running_over_the_gem_scores();
    return failures == 0 ? 0 : 1;
}
