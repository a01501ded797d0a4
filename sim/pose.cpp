#include "tickline/pose.hpp"

#include <algorithm>

#include "tickline/expect.hpp"

namespace tickline {
namespace {

constexpr int effect_frames = 8;
constexpr int ticks_per_effect_frame = 6;

}  // namespace

std::uint8_t frame_from_vy(float vy, const PoseSettings& settings) {
    if (vy > settings.vy_steep) return 0;
    if (vy >= settings.vy_moderate) return 1;
    if (vy < -settings.vy_steep) return 4;
    if (vy <= -settings.vy_moderate) return 3;
    return 2;
}

float rotation_from_velocity(Point velocity, float speed_max, const PoseSettings& settings) {
    if (speed_max == 0) return 0;
    const float tilt = (velocity.x / speed_max) * settings.tilt_deg;
    const float pitch = (velocity.y / speed_max) * settings.pitch_deg;
    return tilt + pitch;
}

void Children::add(const Entity& child) {
    expect(count_ < capacity, "an entity's children fit their list");
    items_[count_++] = child;
}

void Children::remove(EntityId id) {
    const std::span listed{items_.data(), count_};
    count_ -= std::ranges::remove(listed, id, &Entity::id).size();
}

void pose_with_children(Scene& scene, const Entity& parent, const Children& children) {
    scene.entities.push_back(parent);
    for (const Entity& listed : children.list()) {
        Entity& child = scene.entities.emplace_back(listed);
        child.parent = parent.id;
        child.owner = parent.owner;
        child.generation = parent.generation;
        child.rotation = parent.rotation;
    }
}

Charge::Event Charge::step(bool fire) {
    if (!fire) {
        const bool was_full = full();
        *this = {};
        return was_full ? Event::released_full : Event::none;
    }
    if (!held_) {
        held_ = true;
        return Event::pressed;
    }
    if (ticks_ < full_ticks) return ++ticks_ == full_ticks ? Event::filled : Event::none;
    effect_ticks_ =
        static_cast<std::uint8_t>((effect_ticks_ + 1) % (effect_frames * ticks_per_effect_frame));
    return Event::none;
}

std::uint8_t Charge::effect_frame() const {
    return static_cast<std::uint8_t>(effect_ticks_ / ticks_per_effect_frame);
}

}  // namespace tickline
