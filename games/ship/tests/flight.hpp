#pragma once

#include <algorithm>

#include "games/ship/looks.hpp"
#include "games/ship/rules.hpp"
#include "tests/support/catch.hpp"

namespace tickline::ship {

using Button::down, Button::left, Button::right, Button::up;
using enum EnemyKind;

inline Input holding(auto... buttons) {
    Input input;
    (input.hold(buttons), ...);
    return input;
}

inline Approx about(double value) {
    return Approx(value).margin(0.01);
}

// A room whose players have just joined. No wave comes unless the test lets it.
struct Flight {
    explicit Flight(Slot count = 1, Level rules = {}, std::uint32_t seed = 1)
        : level(std::move(rules)), world(Game::start(level, seed)) {
        for (Slot slot = 0; slot < count; ++slot) join(slot);
        run(1);
    }

    void join(Slot slot) {
        players.insert(std::ranges::lower_bound(players, slot, {}, &PlayerInput::slot),
                       {slot, Presence::joining});
    }
    PlayerInput& player(Slot slot) { return *std::ranges::find(players, slot, &PlayerInput::slot); }

    // With what each player holds.
    void step() {
        if (!waves) world.field.wave_ticks = 0;
        events.clear();
        Game::step(world, level, players, events);
        std::erase_if(players, [](auto& each) { return each.presence == Presence::leaving; });
        for (PlayerInput& each : players) each.presence = Presence::playing;
    }
    // With the first player holding `input`.
    void run(int ticks, Input input = {}) {
        if (!players.empty()) players.front().input = input;
        for (int i = 0; i < ticks; ++i) step();
    }

    void put(EnemyKind kind, Point position) {
        REQUIRE(world.field.enemies.add(
            {.kind = kind, .health = rules_of(kind).health, .position = position}));
    }
    void put_shot(Slot owner, Point position, bool charged = false) {
        REQUIRE(ship(owner).shots.add({.charged = charged, .position = position}));
    }
    void put_enemy_shot(Point position) { REQUIRE(world.field.shots.add({.position = position})); }
    // The hits of a tick without its movement, for exact distances.
    void collide() {
        events.clear();
        resolve_hits(world, events);
        remove_spent(world);
    }

    Ship& ship(Slot slot = 0) { return world.ships.at(slot); }
    Enemy& enemy(std::size_t index = 0) {
        REQUIRE(index < enemies());
        return world.field.enemies.begin()[index];
    }
    [[nodiscard]] std::size_t enemies() const { return world.field.enemies.size(); }
    [[nodiscard]] std::ptrdiff_t cues(Sound sound) const {
        return std::ranges::count(events.cues, static_cast<std::uint8_t>(sound), &Cue::sound);
    }
    [[nodiscard]] Scene scene() const {
        Scene posed;
        Game::pose(world, level, posed);
        put_in_order(posed);
        return posed;
    }
    [[nodiscard]] Entity hull() const { return scene().entities.at(0); }
    [[nodiscard]] Entity effect() const { return scene().entities.at(1); }

    Level level;
    World world;
    std::vector<PlayerInput> players;
    Events events;
    bool waves = false;
};

}  // namespace tickline::ship
