#include <fmt/format.h>

#include "games/ship/looks.hpp"
#include "games/ship/rules.hpp"

namespace tickline::ship {
namespace {

constexpr int ship_colours = 4;
constexpr int ticks_per_frame = 6;
constexpr int blink_ticks = 6;
constexpr int explosion_frames = 6;
constexpr int attack_frame = 3;  // Of a weaver or spreader, which loop through the ones before.
constexpr int chaser_frames = 4;
constexpr Colour hit_tint = 0xFF7070FF;

Entity picture(int id, Sprite sprite, int frame, Layer layer, Point position, float scale) {
    return {.id = static_cast<EntityId>(id),
            .sprite = index_of(sprite),
            .frame = static_cast<std::uint8_t>(frame),
            .layer = static_cast<std::uint8_t>(layer),
            .position = position,
            .scale = scale};
}

// Shots flicker in step, by the one clock that every exact view has.
int flicker_frame(const Field& field) {
    return (field.wave_ticks / ticks_per_frame) % 2;
}

void pose_ship(const Ship& ship, Slot slot, const Level& level, Scene& scene) {
    const auto sprite = static_cast<Sprite>(index_of(Sprite::ship) + (slot % ship_colours));
    Entity hull = picture(slot * ids_per_ship, sprite, frame_from_vy(ship.velocity.y, level.pose),
                          Layer::ships, ship.position, 4);
    hull.owner = slot;
    hull.generation = ship.generation;
    hull.rotation = rotation_from_velocity(ship.velocity, level.speed_max, level.pose);
    hull.set(Entity::hurt, ship.hurt_ticks > 0);
    hull.set(Entity::blink, (ship.hurt_ticks / blink_ticks) % 2 == 1);

    Entity effect = picture(hull.id + 1, Sprite::charge, ship.charge.effect_frame(), Layer::charge,
                            {100, 0}, 1);
    effect.set(Entity::shown, ship.charge.full());
    Children children;
    children.add(effect);
    pose_with_children(scene, hull, children);
}

void pose_shots(const Ship& ship, Slot slot, int frame, Scene& scene) {
    const bool from_end = slot >= shot_id_blocks;
    const int block = first_shot_id + ((slot % shot_id_blocks) * Shots::capacity);
    for (const Shot& shot : ship.shots) {
        const int cell = from_end ? Shots::capacity - 1 - shot.handle.cell : shot.handle.cell;
        Entity entity = picture(block + cell, shot.charged ? Sprite::charged_shot : Sprite::shot,
                                frame, Layer::shots, shot.position, 3);
        entity.owner = slot;
        // Even for one user of the block and odd for the other.
        entity.generation =
            static_cast<std::uint8_t>((shot.handle.generation * 2) + (from_end ? 1 : 0));
        scene.entities.push_back(entity);
    }
}

int enemy_frame(const Enemy& enemy) {
    const int beat = enemy.age_ticks / ticks_per_frame;
    if (enemy.kind == EnemyKind::chaser) return beat % chaser_frames;
    return attack_ticks(enemy) >= 0 ? attack_frame : beat % attack_frame;
}

void pose_field(const Field& field, Scene& scene) {
    const auto add = [&](Entity entity, Handle handle) -> Entity& {
        entity.id = static_cast<EntityId>(entity.id + handle.cell);
        entity.generation = handle.generation;
        entity.set(Entity::shared, true);
        return scene.entities.emplace_back(entity);
    };
    for (const Enemy& enemy : field.enemies) {
        const auto sprite =
            static_cast<Sprite>(index_of(Sprite::weaver) + static_cast<int>(enemy.kind));
        Entity& entity = add(
            picture(first_enemy_id, sprite, enemy_frame(enemy), Layer::enemies, enemy.position, 3),
            enemy.handle);
        if (enemy.hurt_ticks > 0) entity.tint = hit_tint;
    }
    for (const EnemyShot& shot : field.shots) {
        add(picture(first_enemy_shot_id, Sprite::enemy_shot, flicker_frame(field),
                    Layer::enemy_shots, shot.position, 2),
            shot.handle);
    }
    for (const Explosion& explosion : field.explosions) {
        const int frame = (explosion.age_ticks * explosion_frames) / explosion_duration_ticks;
        add(picture(first_explosion_id, Sprite::explosion, frame, Layer::explosions,
                    explosion.position, explosion.blast ? 12 : 4),
            explosion.handle);
    }
}

PlayerView player_view(const Ship& ship, Slot slot) {
    return {.slot = slot,
            .entity = ship.alive() ? static_cast<EntityId>(slot * ids_per_ship) : no_entity,
            .status = ship.alive() ? PlayerStatus::playing : PlayerStatus::out,
            .score = ship.score,
            .hud = {ship.health, ship.charge.ticks(), ship.score}};
}

}  // namespace

void Game::pose(const World& world, const Level& level, Scene& scene) {
    for (Slot slot = 0; slot < world.ships.size(); ++slot) {
        const Ship& ship = world.ships[slot];
        if (ship.present) scene.players.push_back(player_view(ship, slot));
        if (ship.alive()) pose_ship(ship, slot, level, scene);
    }
    pose_field(world.field, scene);
    // In id order, which spares the scene a sort.
    for (Slot low = 0; low < shot_id_blocks && low < world.ships.size(); ++low) {
        pose_shots(world.ships[low], low, flicker_frame(world.field), scene);
        const Slot high = id_partner(low);
        if (high >= world.ships.size()) continue;
        const auto first = std::ssize(scene.entities);
        pose_shots(world.ships[high], high, flicker_frame(world.field), scene);
        std::reverse(scene.entities.begin() + first, scene.entities.end());
    }
    if (world.field.results_ticks > 0) {
        scene.phase = Phase::results;
        scene.seconds_left = static_cast<std::uint8_t>(
            (world.field.results_ticks + ticks_per_second - 1) / ticks_per_second);
    }
}

std::string Game::trace_row(const World& world, const Level& level, Slot slot) {
    const Ship& ship = world.ships.at(slot);
    Scene scene;
    pose_ship(ship, slot, level, scene);
    const Entity& hull = scene.entities.at(0);
    const Entity& child = scene.entities.at(1);
    return fmt::format("{:.9g},{:.9g},{:.9g},{:.9g},{},{:.9g},{:.9g},{:d}", hull.position.x,
                       hull.position.y, ship.velocity.x, ship.velocity.y, hull.frame, hull.rotation,
                       child.rotation, child.has(Entity::shown));
}

}  // namespace tickline::ship
