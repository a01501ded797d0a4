#pragma once

// Pictures between two ticks. Each of these moves `drawn` by `share` of the way toward `other`, and
// leaves what cannot be blended (frames, flags, scores) as it is.

#include <cmath>

#include "tickline/scene.hpp"

namespace tickline {

inline void blend(Point& drawn, Point other, float share) {
    drawn.x += (other.x - drawn.x) * share;
    drawn.y += (other.y - drawn.y) * share;
}

// Whether these are one thing that has moved, rather than jumped or been replaced.
inline bool continues(const Entity* a, const Entity* b) {
    return a != nullptr && b != nullptr && a->id == b->id && a->generation == b->generation &&
           a->parent == b->parent;
}

inline void blend(Entity& drawn, const Entity& other, float share) {
    if (!continues(&drawn, &other)) return;
    blend(drawn.position, other.position, share);
    drawn.rotation += std::remainder(other.rotation - drawn.rotation, 360.0F) * share;
    drawn.scale += (other.scale - drawn.scale) * share;
}

inline void blend(PlayerView& drawn, const PlayerView& other, float share) {
    blend(drawn.camera, other.camera, share);
    blend(drawn.steady_camera, other.steady_camera, share);
}

// A camera cuts when its player's entity jumps. This value is equal across ticks when it does not.
inline int camera_take(const Scene& scene, const PlayerView& view) {
    const Entity* entity = scene.entity(view.entity);
    return (view.slot << 9) | (entity != nullptr ? entity->generation : 0x100);
}

}  // namespace tickline
