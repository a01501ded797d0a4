#include <algorithm>

#include "games/ship/rules.hpp"
#include "tickline/expect.hpp"

namespace tickline::ship {
namespace {

void share_ids(World& world, Slot slot, bool joined, Events& events) {
    if (id_partner(slot) >= world.ships.size()) return;
    Ship& partner = world.ships[id_partner(slot)];
    partner.shares_ids = world.ships[slot].shares_ids = joined && partner.present;
    const std::size_t before = partner.shots.size();
    partner.shots.remove_if(
        [&](const Shot& shot) { return shot.handle.cell >= partner.shot_limit(); });
    events.refused_spawns += static_cast<std::uint32_t>(before - partner.shots.size());
}

void seat_players(World& world, std::span<const PlayerInput> inputs, Events& events) {
    for (const PlayerInput& player : inputs) {
        expect(player.slot < max_players, "slots lie below max_players");
        if (player.slot >= world.ships.size()) world.ships.resize(player.slot + 1U);
        if (player.presence == Presence::playing) continue;

        Ship& ship = world.ships[player.slot];
        launch(ship, player.slot);
        ship.present = player.presence == Presence::joining;
        if (!ship.present || world.field.results_ticks > 0) ship.health = 0;
        share_ids(world, player.slot, ship.present, events);
    }
}

void clear_field(Field& field) {
    field.wave_ticks = 0;
    field.results_ticks = 0;
    field.enemies.clear();
    field.shots.clear();
    field.explosions.clear();
}

void start_round(World& world) {
    clear_field(world.field);
    for (Slot slot = 0; slot < world.ships.size(); ++slot) {
        if (world.ships[slot].present) launch(world.ships[slot], slot);
    }
}

void end_round(World& world, Events& events) {
    world.field.results_ticks = results_duration_ticks;
    events.round_over = true;
    for (Slot slot = 0; slot < world.ships.size(); ++slot) {
        Ship& ship = world.ships[slot];
        ship.shots.clear();  // Or they would score after the results are out.
        if (ship.present) events.results.push_back({slot, ship.score, false});
    }
    std::ranges::sort(events.results, [](const PlayerResult& a, const PlayerResult& b) {
        return a.score != b.score ? a.score > b.score : a.slot < b.slot;
    });
}

void advance_round(World& world, Events& events) {
    if (std::ranges::none_of(world.ships, &Ship::present)) {
        clear_field(world.field);
    } else if (world.field.results_ticks > 0) {
        if (--world.field.results_ticks == 0) start_round(world);
    } else if (!world.unseen_survivors && std::ranges::none_of(world.ships, &Ship::alive)) {
        end_round(world, events);
    }
}

}  // namespace

void Game::step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                Events& events) {
    seat_players(world, inputs, events);
    spawn_wave(world.field, events);
    fire_enemies(world.field, events);

    move_enemies(world);  // First, so that chasers steer by where the ships were.
    for (const PlayerInput& player : inputs) {
        move_ship(world.ships[player.slot], player.input, level.speed_max);
    }

    move_enemy_shots(world.field);
    for (const PlayerInput& player : inputs) {
        move_shots(world.ships[player.slot]);
        fire(world.ships[player.slot], player.slot, player.input, events);
    }

    resolve_hits(world, events);
    remove_spent(world);
    advance_round(world, events);
}

}  // namespace tickline::ship
