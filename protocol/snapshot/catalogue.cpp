#include "protocol/snapshot/catalogue.hpp"

#include <numeric>

#include "protocol/snapshot/delta.hpp"
#include "protocol/snapshot/entity_delta.hpp"

namespace tickline::snapshot {
namespace {

// Urgency needs no memory of what each client was sent. Every unit has a beat that runs like the
// marks of a ruler: strength 1 every other tick, 2 every fourth and so on, each unit at a phase of
// its own. Distance takes away from that, so each doubling of it halves how often a unit is sent,
// yet every unit's turn comes. And since all clients get a unit on the same ticks, they mostly hold
// the same baseline for it and share one encoding.
constexpr unsigned max_beat = 14;
constexpr unsigned max_remoteness = 4;
constexpr unsigned row_remoteness = 2;
constexpr std::int32_t near_steps = 128 * steps_per_pixel;
constexpr unsigned rank_count = max_beat + max_remoteness + 1;

unsigned bits_in(std::uint32_t value) {
    return static_cast<unsigned>(31 - std::countl_zero((value << 1) | 1));
}

// The strongest beat since the client's last snapshot.
unsigned beat_of(Key key, std::uint32_t last_sent, std::uint32_t tick) {
    const std::uint32_t phase = (key * 0x9E3779B1U) >> (32 - max_beat);
    return bits_in(std::min((last_sent + phase) ^ (tick + phase), (1U << max_beat) - 1));
}

unsigned remoteness_of(const Unit& unit, std::int32_t x, std::int32_t y) {
    const auto distance =
        static_cast<std::uint32_t>(std::max(std::abs(unit.x - x), std::abs(unit.y - y)));
    const std::uint32_t rings = distance / near_steps / (unit.is_player ? 2U : 1U);
    return std::min(bits_in(rings), max_remoteness);
}

}  // namespace

// What happened before is not known, so every unit counts as just changed.
Catalogue::Catalogue(const History& history) {
    describe(history, history.baseline(0));
    for (Unit& unit : units_) unit.changed_at = history.tick();
}

void Catalogue::update(const History& history) {
    describe(history, history.previous());
}

void Catalogue::describe(const History& history, const Frame& before) {
    const Frame& now = history.newest();
    store_.clear();
    records_.clear();
    keys_.clear();
    history.keys_used().for_each([&](Key key) { keys_.push_back(key); });

    KeySet live;
    const auto note = [&](Key key, const auto& items, const auto& old_items, auto members) {
        Unit& unit = units_[key];
        const bool same =
            unit.first + std::size_t{unit.size} <= old_items.size() &&
            std::ranges::equal(members, std::span{old_items}.subspan(unit.first, unit.size));
        if (!same) {
            unit.changed_at = now.tick;
            unit.digest = 0;
            for (const auto& member : members) unit.digest += digest_of(member);
        }
        unit.first = static_cast<std::uint16_t>(members.data() - items.data());
        unit.size = static_cast<std::uint8_t>(members.size());
        live.add(key);
    };
    for (Entities rest = now.entities; !rest.empty();) {
        const Entities family = first_family(rest);
        const EntityState& root = family.front();
        note(root.id, now.entities, before.entities, family);
        units_[root.id].x = root.x;
        units_[root.id].y = root.y;
        units_[root.id].is_player = false;
        rest = rest.subspan(family.size());
    }
    for (const Row& row : now.rows) {
        note(key_of_slot(row.slot), now.rows, before.rows, std::span{&row, 1});
        if (row.entity < max_entities) units_[row.entity].is_player = true;
    }
    for (const Key key : keys_) {
        Unit& unit = units_[key];
        unit.records = 0;
        if (unit.size > 0 && !live.has(key)) {
            unit = {.changed_at = now.tick, .x = unit.x, .y = unit.y};
        }
    }
}

Catalogue::Ranking Catalogue::sort(const History& history, const Interest& interest,
                                   std::span<const Key> keys) {
    const RecordedFrame& frame = history.newest();
    const Row* row = frame.row(interest.watched);
    const Entities body = row != nullptr ? frame.family(row->entity) : Entities{};
    auto [x, y] = frame.view(interest.watched).steady_camera;
    ranked_.clear();
    ranked_.reserve(key_count);
    if (row != nullptr) ranked_.push_back(key_of_slot(row->slot));
    if (!body.empty()) {
        ranked_.push_back(body.front().id);
        x = body.front().x;
        y = body.front().y;
    }
    const std::size_t own = ranked_.size();
    const std::size_t own_row = own > 0 ? ranked_.front() : key_count;
    const std::size_t own_body = own > 0 ? ranked_.back() : key_count;

    // A counting sort. The watched player's units go to a last rank, which is cut off.
    std::array<std::uint16_t, rank_count + 1> starts{};
    const auto last_sent = static_cast<std::uint32_t>(interest.last_sent);
    const auto tick = static_cast<std::uint32_t>(frame.tick);
    ranks_.resize(key_count);
    for (const Key key : keys) {
        const unsigned remoteness =
            is_family(key) && row != nullptr ? remoteness_of(units_[key], x, y) : row_remoteness;
        const unsigned rank = key == own_row || key == own_body
                                  ? rank_count
                                  : max_beat - beat_of(key, last_sent, tick) + remoteness;
        ranks_[key] = static_cast<std::uint8_t>(rank);
        ++starts[rank];
    }
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), static_cast<Key>(own));
    const std::size_t count = starts.back();
    ranked_.resize(own + keys.size());
    for (const Key key : keys) ranked_[starts[ranks_[key]]++] = key;
    return {std::span{ranked_}.first(count), own};
}

BitStore::Entry Catalogue::encode(const History& history, Key key, unsigned age) {
    Unit& unit = units_[key];
    if (unit.size == 0 || !is_family(key)) age = 0;
    for (std::uint32_t at = unit.records; at != 0; at = records_[at - 1].next) {
        if (records_[at - 1].age == age) return records_[at - 1].entry;
    }
    const Frame& now = history.newest();
    const BitStore::Entry entry = store_.add([&](BitWriter& out) {
        if (!is_family(key)) {
            write_row(out, nullptr, now.row(slot_of_key(key)));
        } else if (out.flag(unit.size > 0)) {
            out.field(age, age_bits);
            write_entities(out, history.baseline(age).family(key),
                           Entities{now.entities}.subspan(unit.first, unit.size), age, key);
        }
    });
    records_.push_back({entry, unit.records, age});
    unit.records = static_cast<std::uint32_t>(records_.size());
    return entry;
}

}  // namespace tickline::snapshot
