#include <cmath>
#include <optional>

#include "games/ship/looks.hpp"
#include "games/ship/rules.hpp"

namespace tickline::ship {
namespace {

constexpr float spawn_x = 2000;
constexpr std::uint32_t spawn_y_min = 100;
constexpr std::uint32_t spawn_y_max = 879;

constexpr float weave_speed = 50;
constexpr float weave_radians_per_second = 2;

constexpr Point weaver_muzzle{-9, -45};
constexpr Point spreader_muzzle{-24, 24};
constexpr int spreader_first_volley_ticks = 6;

// By Heading. The slanted ones are 200 at 30 degrees.
constexpr std::array<Point, 4> enemy_shot_velocities{
    {{-400, 0}, {-200, 0}, {-173.205081F, -100}, {-173.205081F, 100}}};

void advance(Point& position, Point velocity) {
    position.x += velocity.x * tick_seconds;
    position.y += velocity.y * tick_seconds;
}

EnemyKind draw_kind(Random& random) {
    std::uint32_t total = 0;
    for (const EnemyRules& rules : enemy_rules) total += rules.spawn_weight;
    std::uint32_t draw = random.below(total);
    std::size_t kind = 0;
    for (; draw >= enemy_rules[kind].spawn_weight; ++kind) draw -= enemy_rules[kind].spawn_weight;
    return static_cast<EnemyKind>(kind);
}

void fire_volley(Field& field, const Enemy& enemy, Point muzzle,
                 std::initializer_list<Heading> headings, Events& events) {
    const Point from{enemy.position.x + muzzle.x, enemy.position.y + muzzle.y};
    for (const Heading heading : headings) {
        if (!field.shots.add({.heading = heading, .position = from})) ++events.refused_spawns;
    }
    cue(events, Sound::enemy_shot);
}

Slot nearest_living(const std::vector<Ship>& ships, Point from) {
    Slot nearest = no_slot;
    float least = 0;
    for (Slot slot = 0; slot < ships.size(); ++slot) {
        if (!ships[slot].alive()) continue;
        const float distance = distance_squared(ships[slot].position, from);
        if (nearest != no_slot && distance >= least) continue;
        nearest = slot;
        least = distance;
    }
    return nearest;
}

std::optional<Point> track_target(Enemy& chaser, const std::vector<Ship>& ships) {
    if (chaser.target == unseen_ship) return chaser.unseen_target;
    if (chaser.target >= ships.size() || !ships[chaser.target].alive()) {
        chaser.target = nearest_living(ships, chaser.position);
    }
    if (chaser.target == no_slot) return std::nullopt;
    return ships[chaser.target].position;
}

Point steer(Enemy& enemy, const std::vector<Ship>& ships) {
    const float speed = rules_of(enemy.kind).speed;
    if (enemy.kind != EnemyKind::chaser) {
        const float age = static_cast<float>(enemy.age_ticks) * tick_seconds;
        return {-speed, weave_speed * sine(weave_radians_per_second * age)};
    }
    const std::optional<Point> goal = track_target(enemy, ships);
    if (!goal) return {-speed, 0};
    const float distance = std::sqrt(distance_squared(*goal, enemy.position));
    if (distance == 0) return {};
    return {((goal->x - enemy.position.x) / distance) * speed,
            ((goal->y - enemy.position.y) / distance) * speed};
}

}  // namespace

void spawn_wave(Field& field, Events& events) {
    if (++field.wave_ticks < wave_period_ticks) return;
    field.wave_ticks = 0;
    if (field.results_ticks > 0) return;
    const EnemyKind kind = draw_kind(field.random);
    const std::uint32_t y = spawn_y_min + field.random.below(spawn_y_max - spawn_y_min + 1);
    const Enemy enemy{.kind = kind,
                      .health = rules_of(kind).health,
                      .position = {spawn_x, static_cast<float>(y)}};
    if (!field.enemies.add(enemy)) ++events.refused_spawns;
}

void fire_enemies(Field& field, Events& events) {
    for (const Enemy& enemy : field.enemies) {
        const int ticks = attack_ticks(enemy);
        const bool ending = ticks == rules_of(enemy.kind).attack_duration_ticks;
        if (enemy.kind == EnemyKind::weaver && ending) {
            fire_volley(field, enemy, weaver_muzzle, {Heading::fast_left}, events);
        }
        if (enemy.kind == EnemyKind::spreader && (ending || ticks == spreader_first_volley_ticks)) {
            fire_volley(field, enemy, spreader_muzzle,
                        {Heading::left, Heading::left_up, Heading::left_down}, events);
        }
    }
}

void move_enemies(World& world) {
    for (Enemy& enemy : world.field.enemies) {
        advance(enemy.position, steer(enemy, world.ships));
        ++enemy.age_ticks;
        count_down(enemy.hurt_ticks);
    }
    for (Explosion& explosion : world.field.explosions) ++explosion.age_ticks;
}

void move_enemy_shots(Field& field) {
    for (EnemyShot& shot : field.shots) {
        advance(shot.position, enemy_shot_velocities[static_cast<std::size_t>(shot.heading)]);
    }
}

}  // namespace tickline::ship
