#include "protocol/snapshot/frame.hpp"

#include <algorithm>

namespace tickline::snapshot {

Entities Frame::family(EntityId root, std::size_t hint) const {
    const auto found = hint < entities.size() && entities[hint].id == root
                           ? entities.begin() + static_cast<std::ptrdiff_t>(hint)
                           : std::ranges::lower_bound(entities, root, {}, &EntityState::id);
    if (found == entities.end() || found->id != root || !found->is_root()) return {};
    return first_family({found, entities.end()});
}

const Row* Frame::row(Slot slot) const {
    if (slot < rows.size() && rows[slot].slot == slot) return &rows[slot];
    const auto found = std::ranges::lower_bound(rows, slot, {}, &Row::slot);
    return found != rows.end() && found->slot == slot ? &*found : nullptr;
}

bool Frame::well_formed() const {
    std::size_t next_id = 0;
    EntityId root = no_entity;
    for (const EntityState& entity : entities) {
        if (entity.id < next_id || (!entity.is_root() && entity.parent != root)) return false;
        if (entity.is_root()) root = entity.id;
        next_id = entity.id + std::size_t{1};
    }
    std::size_t next_slot = 0;
    for (const Row& player : rows) {
        if (player.slot < next_slot) return false;
        if (player.status > static_cast<std::uint32_t>(PlayerStatus::finished)) return false;
        next_slot = player.slot + std::size_t{1};
    }
    return next_id <= max_entities && next_slot <= max_players && round.phase <= Phase::results;
}

std::uint32_t Frame::digest() const {
    std::uint32_t sum = 0;
    for (const EntityState& entity : entities) sum += digest_of(entity);
    for (const Row& player : rows) sum += digest_of(player);
    return sum;
}

}  // namespace tickline::snapshot
