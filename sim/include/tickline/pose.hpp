#pragma once

// Shared by the two bundled games.
// How a player looks, given how it moves. Nothing here feeds back into physics.

#include <array>
#include <cstdint>
#include <span>

#include "tickline/scene.hpp"

namespace tickline {

class LevelReader;

struct PoseSettings {
    float vy_moderate = 75;
    float vy_steep = 200;
    float tilt_deg = 5;
    float pitch_deg = 0;
    std::uint8_t blend_ticks = 0;  // For Stage::blend_ticks.
};

// What picks a player's frame. The two vy thresholds are level keys only where vy does.
enum class FramesFrom : std::uint8_t { animation, vy };

// Reads the table [pose] of a level's root.
PoseSettings read_pose_settings(LevelReader& root, FramesFrom frames);

// 0 is a steep dive, 2 level flight and 4 a steep climb. Both thresholds count as moderate.
std::uint8_t frame_from_vy(float vy, const PoseSettings& settings);

// Tilt from vx plus pitch from vy, in degrees and unclamped; 0 when speed_max is.
float rotation_from_velocity(Point velocity, float speed_max, const PoseSettings& settings);

// The ordered list of an entity's children. Their ids follow the parent's.
class Children {
public:
    static constexpr std::size_t capacity = 4;

    // Throws std::logic_error past the capacity.
    void add(const Entity& child);
    void remove(EntityId id);
    [[nodiscard]] std::span<const Entity> list() const { return {items_.data(), count_}; }

private:
    std::array<Entity, capacity> items_{};
    std::size_t count_ = 0;
};

// Adds both to the scene. Each child takes the parent's rotation, owner and generation.
void pose_with_children(Scene& scene, const Entity& parent, const Children& children);

// Follows a fire button that builds up a charge while it is held.
class Charge {
public:
    static constexpr std::uint8_t full_ticks = 30;
    enum class Event : std::uint8_t { none, pressed, filled, released_full };

    Event step(bool fire);

    [[nodiscard]] std::uint8_t ticks() const { return ticks_; }
    [[nodiscard]] bool full() const { return ticks_ == full_ticks; }
    // Of the looping effect that shows while the charge is full.
    [[nodiscard]] std::uint8_t effect_frame() const;

    bool operator==(const Charge&) const = default;
    void fields(auto& visit) { visit(held_, ticks_, effect_ticks_); }

private:
    bool held_ = false;
    std::uint8_t ticks_ = 0;
    std::uint8_t effect_ticks_ = 0;
};

}  // namespace tickline
