#include "render-client/frame_blend.hpp"

#include <algorithm>

namespace tickline::render {

void FrameBlend::advance(const Scene& scene, int blend_ticks, float elapsed_ticks) {
    std::map<EntityId, Trail> next;
    for (const PlayerView& player : scene.players) {
        const Entity* entity = scene.entity(player.entity);
        if (entity == nullptr || blend_ticks == 0) continue;
        const float reach = std::max(elapsed_ticks, 0.0F) / static_cast<float>(blend_ticks);
        const float from = frame_of(*entity);
        next[entity->id] = {entity->generation,
                            std::clamp<float>(entity->frame, from - reach, from + reach)};
    }
    trails_ = std::move(next);
}

float FrameBlend::frame_of(const Entity& entity) const {
    const auto found = trails_.find(entity.id);
    const bool trailing = found != trails_.end() && found->second.generation == entity.generation;
    return trailing ? found->second.frame : static_cast<float>(entity.frame);
}

}  // namespace tickline::render
