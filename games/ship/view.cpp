// A player's exact view, and the check of any world that comes from outside.

#include <algorithm>
#include <cmath>

#include "games/ship/rules.hpp"

namespace tickline::ship {
namespace {

constexpr Ship absent_ship;
constexpr std::int32_t max_loaded_score = 2'000'000'000;

const Ship& ship_in(const World& world, Slot slot) {
    return slot < world.ships.size() ? world.ships[slot] : absent_ship;
}

bool others_survive(const World& world, Slot viewer) {
    for (Slot slot = 0; slot < world.ships.size(); ++slot) {
        if (slot != viewer && world.ships[slot].alive()) return true;
    }
    return world.unseen_survivors;
}

// A chaser after another ship is predicted to fly at the place where that ship is now.
void hide_other_targets(Field& field, const World& world, Slot viewer) {
    for (Enemy& enemy : field.enemies) {
        if (enemy.target == viewer || enemy.target == unseen_ship) continue;
        const Ship& target = ship_in(world, enemy.target);
        enemy.target = target.alive() ? unseen_ship : no_slot;
        enemy.unseen_target = target.position;
    }
}

// Far beyond anything that play reaches, and false for NaN.
bool sane(Point point) {
    return std::abs(point.x) < 10'000 && std::abs(point.y) < 10'000;
}

bool valid_ship(const Ship& ship, const Ship& partner) {
    const auto valid_shot = [](const Shot& shot) { return sane(shot.position); };
    return sane(ship.position) && sane(ship.velocity) && ship.health <= ship_health &&
           ship.score > -max_loaded_score && ship.score < max_loaded_score &&
           ship.charge.ticks() <= Charge::full_ticks &&
           ship.shots.valid(valid_shot, ship.shot_limit()) &&
           (ship.present ? ship.shares_ids || !partner.present
                         : !ship.alive() && ship.shots.empty());
}

bool valid_field(const Field& field) {
    return field.wave_ticks < wave_period_ticks && field.results_ticks <= results_duration_ticks &&
           field.enemies.valid([](const Enemy& enemy) {
               return enemy.kind <= EnemyKind::chaser && sane(enemy.position) &&
                      sane(enemy.unseen_target);
           }) &&
           field.shots.valid([](const EnemyShot& shot) {
               return shot.heading <= Heading::left_down && sane(shot.position);
           }) &&
           field.explosions.valid([](const Explosion& explosion) {
               return explosion.age_ticks < explosion_duration_ticks && sane(explosion.position);
           });
}

}  // namespace

void Game::save_view(const World& world, const Level& /*level*/, Slot slot, StateWriter& out) {
    Field field = world.field;
    hide_other_targets(field, world, slot);
    out(field, ship_in(world, slot), others_survive(world, slot));
}

void Game::load_view(World& world, const Level& /*level*/, Slot slot, StateReader& in) {
    world.ships.assign(slot + 1U, absent_ship);
    in(world.field, world.ships.back(), world.unseen_survivors);
}

bool Game::valid(const World& world, const Level& /*level*/) {
    if (world.ships.size() > max_players) return false;
    for (Slot slot = 0; slot < world.ships.size(); ++slot) {
        if (!valid_ship(world.ships[slot], ship_in(world, id_partner(slot)))) return false;
    }
    return valid_field(world.field);
}

}  // namespace tickline::ship
