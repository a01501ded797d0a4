#pragma once

// The numbers by which a scene refers to pictures, sounds and entities.

#include "games/ship/world.hpp"
#include "tickline/events.hpp"

namespace tickline::ship {

// In the order of the names in level.cpp.
enum class Sprite : std::uint8_t {
    ship,
    ship_2,
    ship_3,
    ship_4,
    charge,
    shot,
    charged_shot,
    enemy_shot,
    weaver,
    spreader,
    chaser,
    explosion,
    hud_health,
    hud_charge,
    hud_score,
    nebula,
    stars_far,
    stars_near,
};
enum class Sound : std::uint8_t {
    shot,
    charged_shot,
    charge_ready,
    enemy_shot,
    hit,
    hurt,
    explosion,
    blast,
};
enum class Layer : std::uint8_t { sky, enemies, shots, charge, ships, enemy_shots, explosions };

constexpr std::uint16_t index_of(Sprite sprite) {
    return static_cast<std::uint16_t>(sprite);
}

inline void cue(Events& events, Sound sound, Slot player = no_slot) {
    events.cues.push_back({static_cast<std::uint8_t>(sound), player});
}

inline constexpr EntityId ids_per_ship = 2;  // The ship and its charge effect.
inline constexpr EntityId first_enemy_id = max_players * ids_per_ship;
inline constexpr EntityId first_enemy_shot_id = first_enemy_id + Enemies::capacity;
inline constexpr EntityId first_explosion_id = first_enemy_shot_id + EnemyShots::capacity;
inline constexpr EntityId first_shot_id = first_explosion_id + Explosions::capacity;
static_assert(first_shot_id + (shot_id_blocks * Shots::capacity) <= max_entities);

}  // namespace tickline::ship
