#pragma once

// From scenes to frames and back.

#include <algorithm>
#include <cmath>

#include "protocol/snapshot/frame.hpp"
#include "protocol/snapshot/input_report.hpp"

namespace tickline {

// These give what a client decodes from what the server meant. Rotations come out between -180 and
// 180 degrees, values out of range saturate and NaN becomes 0.
Entity quantise(const Entity& entity);
// Cameras and HUD values are zero for every player but the watched one.
Scene quantise(const Scene& scene, Slot watched);
// To the nearest millisecond.
InputReport quantise(const InputReport& report);

}  // namespace tickline

namespace tickline::snapshot {

// Up to here a float holds every step: a million pixels either way.
inline constexpr double max_steps = 1 << 24;

inline std::int32_t to_steps(float value, int steps_per_unit) {
    double steps = static_cast<double>(value) * steps_per_unit;
    if (!(std::abs(steps) <= max_steps)) [[unlikely]] {
        steps = std::isnan(steps) ? 0 : std::copysign(max_steps, steps);
    }
    return static_cast<std::int32_t>(steps + std::copysign(0.5, steps));
}

// Turns entities, taken in a scene's order, into states at rest.
class EntityPacker {
public:
    EntityState operator()(const Entity& entity) {
        std::int16_t angle = wrap_angle(to_steps(entity.rotation, steps_per_degree));
        if (entity.parent == no_entity) {
            root_angle_ = angle;
        } else {
            angle = wrap_angle(angle - root_angle_);
        }
        return {.x = to_steps(entity.position.x, steps_per_pixel),
                .y = to_steps(entity.position.y, steps_per_pixel),
                .angle = angle,
                .id = entity.id,
                .parent = entity.parent,
                .owner = entity.owner,
                .sprite = entity.sprite,
                .frame = entity.frame,
                .layer = entity.layer,
                .flags = entity.flags,
                .generation = entity.generation,
                .tint = entity.tint,
                .scale = to_steps(entity.scale, steps_per_scale)};
    }

private:
    std::int16_t root_angle_ = 0;
};

class EntityUnpacker {
public:
    Entity operator()(const EntityState& state);

private:
    std::int16_t root_angle_ = 0;
};

Row row_of(const PlayerView& player);
View view_of(const PlayerView& player);
PlayerView unpack(const Row& row, const View& view);
void unpack(const Frame& frame, Slot watched, const View& view, Scene& scene);

std::int16_t to_milliseconds(Duration lead);

}  // namespace tickline::snapshot
