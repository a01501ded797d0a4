#include "sim/testing/differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace tickline::testing {

std::string difference(std::string_view what, Bytes left, Bytes right) {
    const auto [at, other] = std::ranges::mismatch(left, right);
    if (at == left.end() && other == right.end()) return {};
    return fmt::format("{} differs from byte {} of {}", what, at - left.begin(), left.size());
}

std::string difference(const Events& left, const Events& right) {
    if (left.cues != right.cues) return "the cues differ";
    if (left.results != right.results) return "the results differ";
    const bool same = left.round_over == right.round_over && left.room_over == right.room_over &&
                      left.change_level == right.change_level;
    return same ? "" : "the events differ";
}

std::string difference(const Scene& left, const Scene& right) {
    if (const auto [one, other] = std::ranges::mismatch(left.entities, right.entities);
        one != left.entities.end() || other != right.entities.end()) {
        const EntityId id = std::min(one != left.entities.end() ? one->id : no_entity,
                                     other != right.entities.end() ? other->id : no_entity);
        return fmt::format("entity {} is posed differently", id);
    }
    if (left.players != right.players) return "a player's score, camera or HUD differs";
    return left == right ? "" : "the scene's phase differs";
}

std::string flaw(const Stage& stage, const Scene& scene, const Events& events) {
    for (const Entity& entity : scene.entities) {
        if (entity.sprite >= stage.sprites.size()) {
            return fmt::format("entity {} has sprite {}, which the stage lacks", entity.id,
                               entity.sprite);
        }
        if (!std::isfinite(entity.position.x + entity.position.y + entity.rotation +
                           entity.scale)) {
            return fmt::format("entity {} has a pose that is not a finite number", entity.id);
        }
    }
    for (const Cue& cue : events.cues) {
        if (cue.sound < stage.sounds.size()) continue;
        return fmt::format("a cue has sound {}, which the stage lacks", cue.sound);
    }
    return {};
}

}  // namespace tickline::testing
