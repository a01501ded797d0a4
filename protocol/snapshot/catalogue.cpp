#include "protocol/snapshot/catalogue.hpp"

#include "protocol/snapshot/delta.hpp"
#include "protocol/snapshot/entity_delta.hpp"

namespace tickline::snapshot {

// What happened before is not known, so every unit counts as just changed.
Catalogue::Catalogue(const History& history) : history_(&history) {
    indices_.fill(no_unit);
    records_.reserve(2 * (history.newest().entities.size() + history.newest().rows.size()));
    describe(history.baseline(0));
}

void Catalogue::update() {
    describe(history_->previous());
}

void Catalogue::number_new_units() {
    history_->keys_used().for_each([&](Key key) {
        if (indices_[key] != no_unit) return;
        if (unit_count_ == units_.size()) {
            const std::size_t size = units_.size() + (2 * block_units);
            units_.resize(size);
            sizes_.resize(size);
            changed_at_.resize(size);
            wanted_.resize(size);
        }
        indices_[key] = static_cast<UnitIndex>(unit_count_);
        units_[unit_count_].key = key;
        changed_at_[unit_count_++] = static_cast<std::uint32_t>(history_->tick());
    });
    urgency_.grow(units_.size());
}

void Catalogue::describe(const Frame& before) {
    const Frame& now = history_->newest();
    const auto tick = static_cast<std::uint32_t>(now.tick);
    store_.clear();
    records_.clear();
    number_new_units();

    KeySet live;
    const auto note = [&](UnitIndex index, const auto& items, const auto& old_items, auto members) {
        Unit& unit = units_[index];
        const std::size_t old_size = is_family(unit.key) ? sizes_[index] : 1;
        if (!unit.live || old_items.empty() ||
            !std::ranges::equal(members, std::span{old_items}.subspan(unit.first, old_size))) {
            changed_at_[index] = tick;
            unit.digest = 0;
            for (const auto& member : members) unit.digest += digest_of(member);
        }
        unit.first = static_cast<std::uint16_t>(members.data() - items.data());
        unit.live = true;
        live.add(unit.key);
    };
    std::vector<std::uint16_t>& firsts = old_firsts_[ring_index(now.tick)];
    if (!now.entities.empty()) firsts.resize(std::bit_ceil(now.entities.back().id + 1U));
    for (Entities rest = now.entities; !rest.empty();) {
        const Entities members = first_family(rest);
        const EntityState& root = members.front();
        const UnitIndex index = indices_[root.id];
        Unit& unit = units_[index];
        urgency_.place(index, root, !unit.live || unit.generation != root.generation);
        unit.generation = root.generation;
        note(index, now.entities, before.entities, members);
        sizes_[index] = static_cast<std::uint8_t>(members.size());
        firsts[root.id] = unit.first;
        rest = rest.subspan(members.size());
    }
    for (const Row& row : now.rows) {
        note(indices_[key_of_slot(row.slot)], now.rows, before.rows, std::span{&row, 1});
        if (row.entity < max_entities && live.has(row.entity)) {
            urgency_.mark_as_player(indices_[row.entity]);
        }
    }
    for (std::size_t index = 0; index < unit_count_; ++index) {
        Unit& unit = units_[index];
        unit.records = 0;
        if (!unit.live || live.has(unit.key)) continue;
        unit = {.key = unit.key};
        sizes_[index] = 0;
        changed_at_[index] = tick;
    }
}

Entities Catalogue::family(UnitIndex index) const {
    if (sizes_[index] == 0) return {};
    return Entities{history_->newest().entities}.subspan(units_[index].first, sizes_[index]);
}

Entities Catalogue::old_family(Key key, unsigned age) const {
    const Frame& frame = history_->baseline(age);
    const std::vector<std::uint16_t>& firsts = old_firsts_[ring_index(frame.tick)];
    return frame.family(key, key < firsts.size() ? firsts[key] : 0);
}

Catalogue::Own Catalogue::own_units(Slot watched) const {
    const Row* row = history_->newest().row(watched);
    if (row == nullptr) return {};
    const UnitIndex body = row->entity < max_entities ? indices_[row->entity] : no_unit;
    return {indices_[key_of_slot(watched)], body != no_unit && units_[body].live ? body : no_unit};
}

const Column<std::uint8_t>& Catalogue::ranks_for(const Interest& interest, Own own) {
    std::optional<Urgency::Spot> focus;
    if (own.body != no_unit) {
        const EntityState& body = family(own.body).front();
        focus = Urgency::spot_at(body.x, body.y);
    } else if (own.row != no_unit) {
        const auto camera = history_->newest().view(interest.watched).steady_camera;
        focus = Urgency::spot_at(camera[0], camera[1]);
    }
    return urgency_.ranks(focus, interest.last_sent, history_->tick());
}

[[gnu::noinline]] BitStore::Entry Catalogue::encode(UnitIndex index, unsigned age) {
    Unit& unit = units_[index];
    const Key key = unit.key;
    for (std::uint32_t at = unit.records; at != 0; at = records_[at - 1].next) {
        if (records_[at - 1].age == age) return records_[at - 1].entry;
    }
    const BitStore::Entry entry = store_.add([&](BitWriter& out) {
        if (!is_family(key)) {
            write_row(out, nullptr, history_->newest().row(slot_of_key(key)));
        } else {
            write_entities(out, old_family(key, age), family(index),
                           history_->trails().subspan(unit.first), age, key);
        }
    });
    records_.push_back({entry, unit.records, age});
    unit.records = static_cast<std::uint32_t>(records_.size());
    return entry;
}

}  // namespace tickline::snapshot
