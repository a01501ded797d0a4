#include "protocol/snapshot/subset.hpp"

#include "protocol/snapshot/delta.hpp"
#include "protocol/snapshot/entity_delta.hpp"

namespace tickline::snapshot {

SubsetLedger::SubsetLedger(Tick origin) : origin_(origin) {
    forget();
}

std::int32_t SubsetLedger::offset_of(Tick tick) const {
    return tick < 0 ? never_acked : static_cast<std::int32_t>(tick - origin_);
}

Column<std::uint8_t> SubsetLedger::outdated(const Catalogue& catalogue, Tick whole_base) const {
    Column<std::uint8_t> result;
    const std::int32_t whole = offset_of(whole_base);
    const auto origin = static_cast<std::uint32_t>(origin_);
    for (std::size_t key = 0; key < key_count; ++key) {
        const auto changed = static_cast<std::int32_t>(catalogue.changed_at()[key] - origin);
        const std::int32_t acked = acked_[key];
        result[key] = static_cast<std::uint8_t>(changed > std::max(acked, whole));
    }
    for (std::size_t key = 0; key < key_count; ++key) result[key] &= catalogue.used()[key];
    return result;
}

SubsetWritten SubsetLedger::write(BitWriter& out, std::size_t limit_bits, const History& history,
                                  Catalogue& catalogue, const Interest& interest, Tick whole_base) {
    const auto encode = [&](Key key) {
        const Tick acked = acked_[key] == never_acked ? -1 : origin_ + acked_[key];
        return catalogue.encode(key, history.age_of(std::max(acked, whole_base)));
    };
    Column<std::uint8_t> wanted = outdated(catalogue, whole_base);
    KeySet& sent = sent_[ring_index(history.tick())];
    sent = {};
    SubsetWritten written;
    std::size_t bits = out.bits() + 1 + unit_count_bits + checksum_bits;
    std::size_t count = 0;
    Key last_key = 0;
    written.closes = catalogue.offer(interest, wanted, [&](Key key, bool must) {
        bits += key_gap_bits + encode(key).bits;
        last_key = std::max(last_key, key);
        const std::size_t total = bits + (last_key / keys_per_gap_bit);
        if (total > (must ? max_message_bits : limit_bits)) return false;
        sent.add(key);
        wanted[key] = 0;
        written.digest += catalogue.unit(key).digest;
        ++count;
        return true;
    });
    if (written.closes) written.digest = history.newest().whole_digest;
    for (std::size_t key = 0; key < max_entities; ++key) {
        written.entities_deferred +=
            static_cast<std::uint8_t>(wanted[key] * catalogue.sizes()[key]);
    }

    out.flag(written.closes);
    out.field(count, unit_count_bits);
    unsigned next_key = 0;
    sent.for_each([&](Key key) {
        write_key_gap(out, key - next_key);
        out.append(catalogue.bits(encode(key)));
        next_key = key + 1U;
    });
    return written;
}

void SubsetLedger::acknowledge(Tick tick) {
    const std::int32_t offset = offset_of(tick);
    sent_[ring_index(tick)].for_each([&](Key key) { acked_[key] = std::max(acked_[key], offset); });
}

SubsetRead read_subset(BitReader& in, const Baselines& baselines, Frame& subset) {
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
            const auto age = static_cast<unsigned>(in.field(age_bits));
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
