#include <algorithm>
#include <bitset>
#include <cmath>

#include "games/ship/looks.hpp"
#include "games/ship/rules.hpp"

namespace tickline::ship {
namespace {

constexpr Size enemy_shot_hitbox{16, 16};
constexpr int enemy_shot_damage = 10;
constexpr float blast_radius = 200;
constexpr int blast_damage = 20;
constexpr std::uint8_t ship_hurt_ticks = 24;
constexpr std::uint8_t enemy_hurt_ticks = 6;

bool overlap(Point a, Size a_size, Point b, Size b_size) {
    return std::abs(a.x - b.x) < (a_size.width + b_size.width) / 2 &&
           std::abs(a.y - b.y) < (a_size.height + b_size.height) / 2;
}

bool far_outside(Point position) {
    return position.x < -despawn_margin || position.x > playfield.width + despawn_margin ||
           position.y < -despawn_margin || position.y > playfield.height + despawn_margin;
}

std::uint8_t after_damage(std::uint8_t health, int damage) {
    return static_cast<std::uint8_t>(std::max(health - damage, 0));
}

// One tick's hits and blasts.
class Combat {
public:
    Combat(World& world, Events& events)
        : field_(world.field), ships_(world.ships), events_(events) {}

    void land_player_shots() {
        for (Slot slot = 0; slot < ships_.size(); ++slot) {
            ships_[slot].shots.remove_if([&](const Shot& shot) { return lands(shot, slot); });
        }
    }

    void land_enemy_shots() {
        field_.shots.remove_if([&](const EnemyShot& shot) {
            const Slot victim = first_ship_touching(shot.position, enemy_shot_hitbox);
            if (victim != no_slot) hurt_ship(victim, enemy_shot_damage);
            return victim != no_slot;
        });
    }

    // A blast can kill a chaser that the pass has already gone by, hence the repeat.
    void set_off_chasers() {
        std::bitset<Enemies::capacity> blown;
        for (bool again = true; again;) {
            again = false;
            for (Enemy& enemy : field_.enemies) {
                if (enemy.kind != EnemyKind::chaser || blown[enemy.handle.cell]) continue;
                const Size hitbox = rules_of(enemy.kind).hitbox;
                if (enemy.health > 0 && first_ship_touching(enemy.position, hitbox) == no_slot) {
                    continue;
                }
                blown[enemy.handle.cell] = again = true;
                blow_up(enemy);
            }
        }
    }

private:
    bool lands(const Shot& shot, Slot owner) {
        const ShotRules rules = rules_of(shot);
        for (Enemy& enemy : field_.enemies) {
            const EnemyRules& victim = rules_of(enemy.kind);
            if (enemy.health == 0) continue;
            if (!overlap(shot.position, rules.hitbox, enemy.position, victim.hitbox)) continue;
            cue(events_, Sound::hit, owner);
            hurt_enemy(enemy, rules.damage);
            if (enemy.health == 0) ships_[owner].score += victim.score;
            return true;
        }
        return false;
    }

    [[nodiscard]] Slot first_ship_touching(Point position, Size hitbox) const {
        for (Slot slot = 0; slot < ships_.size(); ++slot) {
            const Ship& ship = ships_[slot];
            if (ship.alive() && overlap(position, hitbox, ship.position, ship_hitbox)) return slot;
        }
        return no_slot;
    }

    void blow_up(Enemy& chaser) {
        chaser.health = 0;
        explode(chaser.position, true, no_slot);
        const auto in_reach = [&](Point position) {
            return distance_squared(position, chaser.position) <= blast_radius * blast_radius;
        };
        for (Slot slot = 0; slot < ships_.size(); ++slot) {
            const Ship& ship = ships_[slot];
            if (ship.alive() && in_reach(ship.position)) hurt_ship(slot, blast_damage);
        }
        for (Enemy& enemy : field_.enemies) {
            if (enemy.health > 0 && in_reach(enemy.position)) hurt_enemy(enemy, blast_damage);
        }
    }

    void hurt_enemy(Enemy& enemy, int damage) {
        enemy.health = after_damage(enemy.health, damage);
        enemy.hurt_ticks = enemy_hurt_ticks;
        if (enemy.health == 0 && enemy.kind != EnemyKind::chaser) {
            explode(enemy.position, false, no_slot);
        }
    }

    void hurt_ship(Slot slot, int damage) {
        Ship& ship = ships_[slot];
        ship.health = after_damage(ship.health, damage);
        ship.hurt_ticks = ship_hurt_ticks;
        cue(events_, Sound::hurt, slot);
        if (ship.alive()) return;
        ship.score -= death_penalty;
        ship.velocity = {};
        ship.charge = {};
        explode(ship.position, false, slot);
    }

    void explode(Point position, bool blast, Slot player) {
        cue(events_, blast ? Sound::blast : Sound::explosion, player);
        if (!field_.explosions.add({.blast = blast, .position = position})) {
            ++events_.refused_spawns;
        }
    }

    Field& field_;
    std::vector<Ship>& ships_;
    Events& events_;
};

}  // namespace

void resolve_hits(World& world, Events& events) {
    Combat combat{world, events};
    combat.land_player_shots();
    combat.land_enemy_shots();
    combat.set_off_chasers();
}

void remove_spent(World& world) {
    const auto flown = [](const auto& shot) { return far_outside(shot.position); };
    for (Ship& ship : world.ships) ship.shots.remove_if(flown);
    world.field.shots.remove_if(flown);
    world.field.enemies.remove_if(
        [](const Enemy& enemy) { return enemy.health == 0 || enemy.position.x < -despawn_margin; });
    world.field.explosions.remove_if(
        [](const Explosion& explosion) { return explosion.age_ticks >= explosion_duration_ticks; });
}

}  // namespace tickline::ship
