#include "protocol/snapshot/catalogue.hpp"

#include "protocol/snapshot/delta.hpp"
#include "protocol/snapshot/entity_delta.hpp"

namespace tickline::snapshot {

// What happened before is not known, so every unit counts as just changed.
Catalogue::Catalogue(const History& history) : history_(&history) {
    changed_at_.fill(static_cast<std::uint32_t>(history.tick()));
    records_.reserve(2 * (history.newest().entities.size() + history.newest().rows.size()));
    for (const EntityState& entity : history.newest().entities) urgency_.place(entity, false);
    describe(history.baseline(0));
}

void Catalogue::update() {
    describe(history_->previous());
}

void Catalogue::describe(const Frame& before) {
    const Frame& now = history_->newest();
    const auto tick = static_cast<std::uint32_t>(now.tick);
    store_.clear();
    records_.clear();

    KeySet live;
    const auto note = [&](Key key, const auto& items, const auto& old_items, auto members) {
        Unit& unit = units_[key];
        if (sizes_[key] == 0 ||
            !std::ranges::equal(members, std::span{old_items}.subspan(unit.first, sizes_[key]))) {
            changed_at_[key] = tick;
            unit.digest = 0;
            for (const auto& member : members) unit.digest += digest_of(member);
        }
        unit.first = static_cast<std::uint16_t>(members.data() - items.data());
        sizes_[key] = static_cast<std::uint8_t>(members.size());
        live.add(key);
    };
    std::vector<std::uint16_t>& firsts = old_firsts_[ring_index(now.tick)];
    if (!now.entities.empty()) firsts.resize(std::bit_ceil(now.entities.back().id + 1U));
    for (Entities rest = now.entities; !rest.empty();) {
        const Entities members = first_family(rest);
        const EntityState& root = members.front();
        Unit& unit = units_[root.id];
        urgency_.place(root, sizes_[root.id] == 0 || unit.generation != root.generation);
        unit.generation = root.generation;
        note(root.id, now.entities, before.entities, members);
        firsts[root.id] = unit.first;
        rest = rest.subspan(members.size());
    }
    for (const Row& row : now.rows) {
        note(key_of_slot(row.slot), now.rows, before.rows, std::span{&row, 1});
        if (row.entity < max_entities) urgency_.mark_as_player(row.entity);
    }
    history_->keys_used().for_each([&](Key key) {
        used_[key] = 1;
        units_[key].records = 0;
        if (sizes_[key] == 0 || live.has(key)) return;
        units_[key] = {};
        sizes_[key] = 0;
        changed_at_[key] = tick;
    });
}

Entities Catalogue::family(Key key) const {
    return Entities{history_->newest().entities}.subspan(units_[key].first, sizes_[key]);
}

Entities Catalogue::old_family(Key key, unsigned age) const {
    const Frame& frame = history_->baseline(age);
    const std::vector<std::uint16_t>& firsts = old_firsts_[ring_index(frame.tick)];
    return frame.family(key, key < firsts.size() ? firsts[key] : 0);
}

std::array<Key, 2> Catalogue::rank(const Interest& interest, Column<std::uint8_t>& wanted) {
    std::array<Key, 2> own{key_count, key_count};
    const RecordedFrame& frame = history_->newest();
    const Row* row = frame.row(interest.watched);
    const auto camera = frame.view(interest.watched).steady_camera;
    Urgency::Spot focus = Urgency::spot_at(camera[0], camera[1]);
    if (row != nullptr && std::exchange(wanted[key_of_slot(row->slot)], 0) != 0) {
        own[0] = key_of_slot(row->slot);
    }
    if (row != nullptr && row->entity < max_entities && sizes_[row->entity] > 0) {
        own[1] = row->entity;
        wanted[row->entity] = 0;
        const EntityState& body = family(row->entity).front();
        focus = Urgency::spot_at(body.x, body.y);
    }
    urgency_.rank(wanted, row != nullptr ? &focus : nullptr, interest.last_sent, frame.tick);
    return own;
}

BitStore::Entry Catalogue::encode(Key key, unsigned age) {
    Unit& unit = units_[key];
    if (sizes_[key] == 0 || !is_family(key)) age = 0;
    for (std::uint32_t at = unit.records; at != 0; at = records_[at - 1].next) {
        if (records_[at - 1].age == age) return records_[at - 1].entry;
    }
    const BitStore::Entry entry = store_.add([&](BitWriter& out) {
        if (!is_family(key)) {
            write_row(out, nullptr, history_->newest().row(slot_of_key(key)));
        } else if (out.flag(sizes_[key] > 0)) {
            out.field(age, age_bits);
            write_entities(out, old_family(key, age), family(key), age, key);
        }
    });
    records_.push_back({entry, unit.records, age});
    unit.records = static_cast<std::uint32_t>(records_.size());
    return entry;
}

}  // namespace tickline::snapshot
