#include "protocol/snapshot/subset.hpp"

#include "protocol/snapshot/delta.hpp"
#include "protocol/snapshot/entity_delta.hpp"

namespace tickline::snapshot {

std::int32_t SubsetLedger::offset_of(Tick tick) const {
    return tick < 0 ? never_acked : static_cast<std::int32_t>(tick - origin_);
}

void SubsetLedger::grow(std::size_t units) {
    acked_.reserve(units);
    acked_.resize(units, never_acked);
    sent_.reserve(units / block_units);
    sent_.resize(units / block_units);
}

[[gnu::flatten]] SubsetWritten SubsetLedger::write(BitWriter& out, std::size_t limit_bits,
                                                   const History& history, Catalogue& catalogue,
                                                   const Interest& interest, Tick whole_base,
                                                   unsigned usual_age) {
    grow(catalogue.column_size());
    const std::size_t now = ring_index(history.tick());
    for (auto& block : sent_) block[now] = 0;

    const auto is_outdated = [changed_at = catalogue.changed_at().data(), acked = acked_.data(),
                              origin = static_cast<std::uint32_t>(origin_),
                              whole = offset_of(whole_base)](std::size_t index) {
        const auto changed = static_cast<std::int32_t>(changed_at[index] - origin);
        const std::int32_t known = acked[index];
        return changed > std::max(known, whole);
    };
    // What goes before a unit's own bits, and those.
    struct Coded {
        std::uint8_t prefix;
        std::uint8_t prefix_bits;
        std::uint16_t bits;
        std::uint32_t offset;
    };
    const auto encode = [&](UnitIndex index) {
        const auto coded = [&](unsigned prefix, unsigned prefix_bits, unsigned age) {
            const BitStore::Entry entry = catalogue.encode(index, age);
            return Coded{static_cast<std::uint8_t>(prefix), static_cast<std::uint8_t>(prefix_bits),
                         static_cast<std::uint16_t>(entry.bits), entry.offset};
        };
        const Unit& unit = catalogue.unit(index);
        if (!is_family(unit.key)) return coded(0, 0, 0);
        if (!unit.live) return Coded{0, 1, 0, 0};
        const Tick acked = acked_[index] == never_acked ? -1 : origin_ + acked_[index];
        const unsigned age = history.age_of(std::max(acked, whole_base));
        return age == usual_age ? coded(0b11, 2, age) : coded(0b01 | (age << 2), 2 + age_bits, age);
    };

    std::array<Coded, key_count> chosen;  // NOLINT(*-member-init): read only for `keys`.
    KeySet keys;
    SubsetWritten written;
    std::size_t bits = out.bits() + 1 + unit_count_bits + checksum_bits;
    std::size_t count = 0;
    Key last_key = 0;
    const Offered offered = catalogue.offer(interest, is_outdated, [&](UnitIndex index, bool must) {
        const Unit& unit = catalogue.unit(index);
        const Coded& coded = chosen[unit.key] = encode(index);
        bits += key_gap_bits + coded.prefix_bits + coded.bits;
        last_key = std::max(last_key, unit.key);
        const std::size_t total = bits + (last_key / keys_per_gap_bit);
        if (total > (must ? max_delta_bits : limit_bits) || count == max_units) return false;
        keys.add(unit.key);
        sent_[index / block_units][now] |= std::uint64_t{1} << (index % block_units);
        written.digest += unit.digest;
        ++count;
        return true;
    });
    written.closes = offered.all_taken;
    written.entities_deferred = offered.entities_left;
    if (written.closes) written.digest = history.newest().whole_digest;

    BitWriter local = out;  // Stays in registers.
    local.flag(written.closes);
    local.field(count, unit_count_bits);
    unsigned next_key = 0;
    keys.for_each([&](Key key) {
        const Coded& coded = chosen[key];
        write_key_gap(local, key - next_key);
        local.field(coded.prefix, coded.prefix_bits);
        local.append(catalogue.bits({coded.offset, coded.bits}));
        next_key = key + 1U;
    });
    out = local;
    return written;
}

void SubsetLedger::acknowledge(Tick tick) {
    const std::int32_t offset = offset_of(tick);
    for (std::size_t block = 0; block < sent_.size(); ++block) {
        for (std::uint64_t sent = sent_[block][ring_index(tick)]; sent != 0; sent &= sent - 1) {
            std::int32_t& acked =
                acked_[(block * block_units) + static_cast<std::size_t>(std::countr_zero(sent))];
            acked = std::max(acked, offset);
        }
    }
}

SubsetRead read_subset(BitReader& in, const Baselines& baselines, unsigned usual_age,
                       Frame& subset) {
    SubsetRead read;
    read.closes = in.flag();
    std::size_t next_key = 0;
    for (std::uint64_t count = in.field(unit_count_bits); count > 0; --count) {
        next_key += read_key_gap(in);
        in.require(next_key < key_count);
        if (!in.ok()) break;
        const auto key = static_cast<Key>(next_key++);
        read.replaced.add(key);
        if (!is_family(key)) {
            read_row(in, nullptr, slot_of_key(key), subset.rows);
        } else if (in.flag()) {
            const unsigned age = in.flag() ? usual_age : static_cast<unsigned>(in.field(age_bits));
            const Frame* base = baselines(age);
            read.has_baselines = base != nullptr;
            if (base == nullptr) break;
            const std::size_t start = subset.entities.size();
            read_entities(in, base->family(key), subset.entities, age, key);
            const Entities family = Entities{subset.entities}.subspan(start);
            in.require(!family.empty() && family.front().id == key && family.front().is_root() &&
                       first_family(family).size() == family.size());
        }
    }
    return read;
}

void MergedScene::merge(const Frame& old, std::span<const Tick> old_ticks, const Frame& subset,
                        const KeySet& replaced) {
    frame.tick = subset.tick;
    frame.round = subset.round;
    frame.entities.resize(old.entities.size() + subset.entities.size());
    ticks.resize(frame.entities.size());
    std::size_t size = 0;
    const auto add = [&](Entities family, Tick tick) {
        for (const EntityState& entity : family) {
            frame.entities[size] = entity;
            ticks[size++] = tick;
        }
    };
    Entities fresh = subset.entities;
    for (std::size_t at = 0; at < old.entities.size();) {
        const Entities family = first_family(Entities{old.entities}.subspan(at));
        while (!fresh.empty() && fresh.front().id <= family.back().id) {
            const Entities next = first_family(fresh);
            add(next, subset.tick);
            fresh = fresh.subspan(next.size());
        }
        // A family whose ids have since gone to another is out of date, and will be sent again.
        const bool overlaps = size > 0 && frame.entities[size - 1].id >= family.front().id;
        if (!overlaps && !replaced.has(family.front().id)) {
            add(family, old_ticks.empty() ? old.tick : old_ticks[at]);
        }
        at += family.size();
    }
    add(fresh, subset.tick);
    frame.entities.resize(size);
    ticks.resize(size);

    frame.rows.clear();
    auto fresh_row = subset.rows.begin();
    for (const Row& row : old.rows) {
        while (fresh_row != subset.rows.end() && fresh_row->slot <= row.slot) {
            frame.rows.push_back(*fresh_row++);
        }
        if (!replaced.has(key_of_slot(row.slot))) frame.rows.push_back(row);
    }
    frame.rows.insert(frame.rows.end(), fresh_row, subset.rows.end());
}

}  // namespace tickline::snapshot
