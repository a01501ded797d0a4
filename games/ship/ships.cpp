#include <algorithm>
#include <cmath>

#include "games/ship/looks.hpp"
#include "games/ship/rules.hpp"

namespace tickline::ship {
namespace {

constexpr float response_ticks = 9;  // The time constant of acceleration and braking.
constexpr float resting_speed = 0.01F;
constexpr std::uint8_t fire_cooldown_ticks = 18;

Point start_position(Slot slot) {
    if (slot < 4) return {static_cast<float>(150 + (50 * slot)), 300};
    // Steps of the golden section of the height keep any number of ships evenly spread.
    return {100, static_cast<float>(60 + ((slot * 594) % 961))};
}

float accelerated(float velocity, bool backward, bool forward, float speed_max) {
    const int direction = static_cast<int>(forward) - static_cast<int>(backward);
    const float gap = (static_cast<float>(direction) * speed_max) - velocity;
    velocity += std::clamp(gap, -speed_max, speed_max) / response_ticks;
    return direction == 0 && std::abs(velocity) < resting_speed ? 0 : velocity;
}

void shoot(Ship& ship, Slot slot, bool charged, Events& events) {
    if (ship.shots.add({.charged = charged, .position = ship.position}, ship.shot_limit())) {
        cue(events, charged ? Sound::charged_shot : Sound::shot, slot);
    } else {
        ++events.refused_spawns;
    }
}

}  // namespace

void launch(Ship& ship, Slot slot) {
    ship.shots.clear();
    ship = {.present = true,
            .shares_ids = ship.shares_ids,
            .generation = static_cast<std::uint8_t>(ship.generation + 1),
            .health = ship_health,
            .position = start_position(slot),
            .shots = ship.shots};
}

void move_ship(Ship& ship, Input input, float speed_max) {
    if (!ship.alive()) return;
    Point& position = ship.position;
    Point& velocity = ship.velocity;
    position = {std::clamp(position.x + (velocity.x * tick_seconds), 0.0F, playfield.width),
                std::clamp(position.y + (velocity.y * tick_seconds), 0.0F, playfield.height)};
    velocity = {
        accelerated(velocity.x, input.held(Button::left), input.held(Button::right), speed_max),
        accelerated(velocity.y, input.held(Button::up), input.held(Button::down), speed_max)};
    count_down(ship.hurt_ticks);
}

void move_shots(Ship& ship) {
    for (Shot& shot : ship.shots) shot.position.x += rules_of(shot).speed * tick_seconds;
}

void fire(Ship& ship, Slot slot, Input input, Events& events) {
    if (!ship.alive()) return;
    count_down(ship.cooldown_ticks);
    switch (ship.charge.step(input.held(Button::fire))) {
        case Charge::Event::pressed:
            if (ship.cooldown_ticks > 0) break;
            ship.cooldown_ticks = fire_cooldown_ticks;
            shoot(ship, slot, false, events);
            break;
        case Charge::Event::filled:
            cue(events, Sound::charge_ready, slot);
            break;
        case Charge::Event::released_full:
            shoot(ship, slot, true, events);
            break;
        case Charge::Event::none:
            break;
    }
}

}  // namespace tickline::ship
