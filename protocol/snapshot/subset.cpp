#include "protocol/snapshot/subset.hpp"

#include "protocol/snapshot/delta.hpp"
#include "protocol/snapshot/entity_delta.hpp"

namespace tickline::snapshot {

SubsetWritten SubsetLedger::write(BitWriter& out, std::size_t limit_bits, const History& history,
                                  Catalogue& catalogue, const Interest& interest, Tick whole_base) {
    const auto held = [&](Key key) { return std::max(acked(key), whole_base); };
    const auto outdated = [&](Key key) { return catalogue.unit(key).changed_at > held(key); };
    const auto [ranked, own] = catalogue.rank(history, interest, outdated);

    KeySet& sent = sent_[static_cast<std::size_t>(history.tick()) % history_ticks];
    sent = {};
    SubsetWritten written;
    std::size_t bits = out.bits() + 1 + unit_count_bits + checksum_bits;
    std::size_t count = 0;
    std::size_t taken = 0;
    Key last_key = 0;
    for (; taken < ranked.size(); ++taken) {
        const Key key = ranked[taken];
        if (!is_family(key) && !outdated(key)) continue;
        const BitStore::Entry entry = catalogue.encode(history, key, history.age_of(held(key)));
        const std::size_t total =
            bits + key_gap_bits + entry.bits + (std::max(last_key, key) / keys_per_gap_bit);
        // The most urgent unit may overdraw the budget, or a large family would never be sent.
        if (total > (taken <= own ? max_message_bits : limit_bits)) break;
        bits += key_gap_bits + entry.bits;
        last_key = std::max(last_key, key);
        catalogue.chosen[key] = entry;
        sent.add(key);
        written.digest += catalogue.unit(key).digest;
        ++count;
    }
    for (const Key key : ranked.subspan(taken)) {
        if (is_family(key)) written.entities_deferred += catalogue.unit(key).size;
    }
    written.closes = out.flag(taken == ranked.size());
    if (written.closes) written.digest = history.newest().whole_digest;

    out.field(count, unit_count_bits);
    unsigned next_key = 0;
    sent.for_each([&](Key key) {
        write_key_gap(out, key - next_key);
        out.append(catalogue.bits(catalogue.chosen[key]));
        next_key = key + 1U;
    });
    return written;
}

void SubsetLedger::acknowledge(Tick tick) {
    const auto offset = static_cast<std::uint32_t>(tick - origin_);
    sent_[static_cast<std::size_t>(tick) % history_ticks].for_each(
        [&](Key key) { acked_[key] = std::max(acked_[key], offset); });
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

void Patchwork::merge(const Frame& old, std::span<const Tick> old_ticks, const Frame& subset,
                      const KeySet& replaced) {
    frame.tick = subset.tick;
    frame.round = subset.round;
    frame.entities.clear();
    ticks.clear();
    const auto add = [&](Entities family, Tick tick) {
        for (const EntityState& entity : family) {
            frame.entities.push_back(entity);
            ticks.push_back(tick);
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
        const bool overlaps = !ticks.empty() && frame.entities.back().id >= family.front().id;
        if (!overlaps && !replaced.has(family.front().id)) {
            add(family, old_ticks.empty() ? old.tick : old_ticks[at]);
        }
        at += family.size();
    }
    add(fresh, subset.tick);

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
