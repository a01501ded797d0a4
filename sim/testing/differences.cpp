#include "sim/testing/differences.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/plain_text.hpp"
#include "base/text.hpp"

namespace tickline::testing {
namespace {

// Unlike ==, this tells 0 from -0, and takes a NaN for itself.
std::string text_of(const Field& field) {
    if (const auto* text = std::get_if<std::string>(&field.value)) {
        return fmt::format("\"{}\"", excerpt(*text));
    }
    return std::visit([](const auto& value) { return fmt::format("{}", value); }, field.value);
}

bool same(const Field& left, const Field& right) {
    if (std::holds_alternative<std::string>(left.value)) return left.value == right.value;
    return text_of(left) == text_of(right);
}

bool has_name(std::string_view path) {
    if (path.ends_with(".size")) path.remove_suffix(std::string_view{".size"}.size());
    return path.find_first_not_of("0123456789.[]") != std::string_view::npos;
}

}  // namespace

std::string named_difference(std::string_view what, const Simulation& left,
                             const Simulation& right) {
    const std::vector<Field> ours = left.fields();
    const std::vector<Field> theirs = right.fields();
    const auto [one, other] = std::ranges::mismatch(ours, theirs, same);
    if (one == ours.end() || other == theirs.end() || !has_name(one->path)) return {};
    return fmt::format("{} differs in {}: {} against {}", what, one->path, text_of(*one),
                       text_of(*other));
}

std::string difference(const Run& left, const Run& right) {
    constexpr std::string_view world = "the saved world";
    std::string found = difference(world, left.saved.bytes(), right.saved.bytes());
    if (!found.empty()) {
        const std::string named = named_difference(world, *left.world, *right.world);
        return named.empty() ? found : named;
    }
    found = difference(left.events, right.events);
    if (found.empty()) found = difference(left.scene, right.scene);
    if (!found.empty()) return found;
    if (left.told.widgets != right.told.widgets) return "what show() gives differs";
    if (left.told.visible != right.told.visible) return "what is visible differs";
    return left.told == right.told ? "" : "the seats, a team or a viewpoint differ";
}

std::string difference(std::string_view what, Bytes left, Bytes right) {
    const auto [at, other] = std::ranges::mismatch(left, right);
    if (at == left.end() && other == right.end()) return {};
    return fmt::format("{} differs from byte {} of {}", what, at - left.begin(), left.size());
}

std::string difference(const Events& left, const Events& right) {
    if (left.cues != right.cues) return "the cues differ";
    if (left.results != right.results || left.verdict != right.verdict) return "the results differ";
    if (left.remarks != right.remarks) return "the remarks differ";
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
