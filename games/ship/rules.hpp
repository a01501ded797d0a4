#pragma once

// The game's figures, in pixels, seconds and ticks, and the phases of its step.

#include <array>

#include "games/ship/game.hpp"

namespace tickline::ship {

struct Size {
    float width = 0;
    float height = 0;
};

inline constexpr Size playfield{1920, 1080};
inline constexpr float despawn_margin = 100;
inline constexpr float max_speed_setting = 2000;

inline constexpr Size ship_hitbox{120, 40};
inline constexpr std::uint8_t ship_health = 100;
inline constexpr std::int32_t death_penalty = 250;

inline constexpr std::uint8_t wave_period_ticks = 120;
inline constexpr std::uint8_t results_duration_ticks = 180;
inline constexpr std::uint8_t explosion_duration_ticks = 24;

struct ShotRules {
    float speed = 0;
    int damage = 0;
    Size hitbox;
};

constexpr ShotRules rules_of(const Shot& shot) {
    return shot.charged ? ShotRules{300, 30, {87, 66}} : ShotRules{400, 10, {72, 36}};
}

struct EnemyRules {
    std::uint8_t health = 0;
    Size hitbox;
    std::int32_t score = 0;
    float speed = 0;
    std::uint32_t spawn_weight = 0;
    int attack_period_ticks = 0;  // 0 for none.
    int attack_duration_ticks = 0;
};

// By EnemyKind.
inline constexpr std::array<EnemyRules, 3> enemy_rules{{
    {30, {24, 96}, 100, 100, 40, 120, 45},
    {90, {96, 96}, 166, 50, 15, 240, 30},
    {10, {45, 45}, 50, 200, 40, 0, 0},
}};

constexpr const EnemyRules& rules_of(EnemyKind kind) {
    return enemy_rules[static_cast<std::size_t>(kind)];
}

// Ticks since the enemy's latest attack began, or -1 outside one.
constexpr int attack_ticks(const Enemy& enemy) {
    const EnemyRules& rules = rules_of(enemy.kind);
    if (rules.attack_period_ticks == 0 || enemy.age_ticks < rules.attack_period_ticks) return -1;
    const int ticks = enemy.age_ticks % rules.attack_period_ticks;
    return ticks <= rules.attack_duration_ticks ? ticks : -1;
}

constexpr float distance_squared(Point a, Point b) {
    return ((a.x - b.x) * (a.x - b.x)) + ((a.y - b.y) * (a.y - b.y));
}

constexpr void count_down(std::uint8_t& ticks) {
    if (ticks > 0) --ticks;
}

// ships.cpp
void launch(Ship& ship, Slot slot);
void move_ship(Ship& ship, Input input, float speed_max);
void move_shots(Ship& ship);
void fire(Ship& ship, Slot slot, Input input, Events& events);

// enemies.cpp
void spawn_wave(Field& field, Events& events);
void fire_enemies(Field& field, Events& events);
void move_enemies(World& world);
void move_enemy_shots(Field& field);

// combat.cpp
void resolve_hits(World& world, Events& events);
void remove_spent(World& world);

}  // namespace tickline::ship
