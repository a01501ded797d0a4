#include "tickline/scene.hpp"

#include <algorithm>

#include "sim/limits.hpp"
#include "tickline/expect.hpp"
#include "tickline/math.hpp"

namespace tickline {
namespace {

template <class T, class Key>
const T* find_sorted(const std::vector<T>& items, Key T::* key, Key wanted) {
    const auto found = std::ranges::lower_bound(items, wanted, {}, key);
    return found != items.end() && (*found).*key == wanted ? &*found : nullptr;
}

template <class T, class Key>
void sort_unique(std::vector<T>& items, Key T::* key, const char* invariant) {
    const auto ascending = [&] {
        return std::ranges::adjacent_find(items, std::ranges::greater_equal{}, key) == items.end();
    };
    if (ascending()) return;
    std::ranges::sort(items, {}, key);
    expect(ascending(), invariant);
}

}  // namespace

Colour player_colour(Slot slot) {
    constexpr std::array<Colour, 16> palette{0xFF5A5AFF, 0x4FB4FFFF, 0xFFD23FFF, 0x5FE07AFF,
                                             0xC77DFFFF, 0xFF9A3CFF, 0x3FE6D8FF, 0xFF8AD0FF,
                                             0xB8F04AFF, 0x7F8CFFFF, 0xF2F2F2FF, 0xD9A066FF,
                                             0x2FBF9AFF, 0xFF4F9AFF, 0xA8DCFFFF, 0xFFC2A0FF};
    return palette[slot % palette.size()];
}

void Scene::clear() {
    entities.clear();
    players.clear();
    phase = Phase::playing;
    seconds_left = 0;
}

const Entity* Scene::entity(EntityId id) const {
    return find_sorted(entities, &Entity::id, id);
}

const PlayerView* Scene::player(Slot slot) const {
    return find_sorted(players, &PlayerView::slot, slot);
}

void put_in_order(Scene& scene) {
    sort_unique(scene.entities, &Entity::id, "each entity in a scene has an id of its own");
    sort_unique(scene.players, &PlayerView::slot, "a scene lists each player once");
    expect(scene.entities.empty() || scene.entities.back().id < max_entities,
           "entity ids lie below max_entities");
    expect(scene.players.empty() || scene.players.back().slot < max_players,
           "slots lie below max_players");
    EntityId root = no_entity;
    std::size_t children = 0;
    for (const Entity& entity : scene.entities) {
        if (entity.parent == no_entity) root = entity.id;
        expect(entity.parent == no_entity || entity.parent == root,
               "a child's id follows its parent's, with only siblings between them");
        children = entity.parent == no_entity ? 0 : children + 1;
        expect(children <= max_children, "an entity has at most 15 children");
    }
}

Placement place(const Entity& entity, const Scene& scene) {
    const Entity* parent = entity.parent == no_entity ? nullptr : scene.entity(entity.parent);
    if (parent == nullptr) return {entity.position, entity.rotation, entity.scale};
    const float sin = sine(to_radians(parent->rotation));
    const float cos = cosine(to_radians(parent->rotation));
    const Point offset = entity.position;
    return {{parent->position.x + ((offset.x * cos) - (offset.y * sin)),
             parent->position.y + ((offset.x * sin) + (offset.y * cos))},
            entity.rotation,
            entity.scale * parent->scale};
}

}  // namespace tickline
