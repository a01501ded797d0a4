#pragma once

#include <map>

#include "tickline/scene.hpp"

namespace tickline::render {

// For each player's entity, a fractional frame that trails the real one at a limited speed.
class FrameBlend {
public:
    // The fraction moves by at most one frame in `blend_ticks`. At 0 nothing trails.
    void advance(const Scene& scene, int blend_ticks, float elapsed_ticks);
    [[nodiscard]] float frame_of(const Entity& entity) const;

private:
    struct Trail {
        std::uint8_t generation = 0;
        float frame = 0;
    };
    std::map<EntityId, Trail> trails_;
};

}  // namespace tickline::render
