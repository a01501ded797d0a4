#pragma once

// A scene in whole numbers: the state on which server and client have to agree bit for bit.

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "tickline/events.hpp"
#include "tickline/scene.hpp"

namespace tickline {

struct TimedCue {
    Tick tick = 0;
    Cue cue;

    bool operator==(const TimedCue&) const = default;
};

}  // namespace tickline

namespace tickline::snapshot {

inline constexpr int steps_per_pixel = 16;
inline constexpr int steps_per_degree = 20;
inline constexpr int steps_per_scale = 256;
inline constexpr int steps_per_turn = 360 * steps_per_degree;

inline constexpr unsigned max_age = 63;  // Of a baseline, in ticks.
inline constexpr std::size_t history_ticks = max_age + 1;
inline constexpr Tick tick_limit = Tick{1} << 62;
// A family is an entity without a parent, its root, and that entity's children. It always travels
// in one snapshot.
inline constexpr std::size_t max_family_size = 16;

constexpr std::size_t ring_index(Tick tick) {
    return static_cast<std::size_t>(tick) % history_ticks;
}

constexpr std::int16_t wrap_angle(std::int64_t steps) {
    constexpr int half = steps_per_turn / 2;
    if (steps >= -half && steps < half) [[likely]] {
        return static_cast<std::int16_t>(steps);
    }
    const std::int64_t rest = (steps + half) % steps_per_turn;
    return static_cast<std::int16_t>(rest < 0 ? rest + half : rest - half);
}

// Where a coordinate or an angle is heading, in fine steps. Deltas predict from it, and nothing is
// drawn by it, so the server may choose what it likes.
inline constexpr int fine_bits = 4;
struct Motion {
    std::int16_t speed = 0;  // During the last tick.
    std::int16_t pull = 0;   // What each tick adds to that.

    bool operator==(const Motion&) const = default;
};

// The checksum reads these structs as 32-bit words, so their layout is part of the protocol.
struct EntityState {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int16_t angle = 0;  // A child's is relative to its parent's, so it seldom changes.
    std::int16_t lean = 0;   // Unless 0, the angle follows the speed along x and has no motion.
    Motion x_motion = {};
    Motion y_motion = {};
    Motion angle_motion = {};
    EntityId id = 0;
    EntityId parent = no_entity;
    Slot owner = no_slot;
    std::uint16_t sprite = 0;
    std::uint8_t frame = 0;
    std::uint8_t layer = 0;
    std::uint8_t flags = Entity::shown;
    std::uint8_t generation = 0;
    Colour tint = white;
    std::int32_t scale = steps_per_scale;

    [[nodiscard]] bool is_root() const { return parent == no_entity; }
    bool operator==(const EntityState&) const = default;
};
using Entities = std::span<const EntityState>;

// What everyone is told of a player.
struct Row {
    Slot slot = 0;
    EntityId entity = no_entity;
    std::int32_t score = 0;
    std::uint32_t status = 0;

    bool operator==(const Row&) const = default;
};

// What only that player and its spectators are told.
struct View {
    std::array<std::int32_t, 2> camera{};
    std::array<std::int32_t, 2> steady_camera{};
    std::array<std::int32_t, max_hud_values> hud{};
};

struct Round {
    Phase phase = Phase::playing;
    std::uint8_t seconds_left = 0;

    bool operator==(const Round&) const = default;
};

struct Frame {
    Tick tick = -1;
    Round round;
    std::vector<EntityState> entities;  // In a Scene's order.
    std::vector<Row> rows;

    // Empty unless the frame has such a root. `hint` is the index at which to look first.
    [[nodiscard]] Entities family(EntityId root, std::size_t hint = 0) const;
    [[nodiscard]] const Row* row(Slot slot) const;
    [[nodiscard]] bool well_formed() const;
    [[nodiscard]] std::uint32_t digest() const;
};

// The family that begins `entities`.
inline Entities first_family(Entities entities) {
    std::size_t size = entities.empty() ? 0 : 1;
    while (size < entities.size() && !entities[size].is_root()) ++size;
    return entities.first(size);
}

// Finds entities of a list, for ids that come in ascending order.
class EntityFinder {
public:
    explicit EntityFinder(Entities entities) : at_(entities.begin()), end_(entities.end()) {}

    const EntityState* find(EntityId id) {
        while (at_ != end_ && at_->id < id) ++at_;
        return at_ != end_ && at_->id == id ? &*at_++ : nullptr;
    }

private:
    Entities::iterator at_;
    Entities::iterator end_;
};

// Digests are added up, so a subset's costs one addition for each family in it.
template <class Words>
std::uint32_t digest_of(const Words& words) {
    static_assert(std::has_unique_object_representations_v<Words>);
    std::uint32_t digest = 0;
#pragma GCC unroll 11
    for (const auto word : std::bit_cast<std::array<std::uint32_t, sizeof(Words) / 4>>(words)) {
        digest = (digest + word) * 0x9E3779B1;
    }
    return digest ^ (digest >> 15);
}

// A subset is made of units, each a family or a row. A unit's key is its root's id, or else its
// slot after all ids.
using Key = std::uint16_t;
inline constexpr std::size_t key_count = max_entities + max_players;

constexpr Key key_of_slot(Slot slot) {
    return static_cast<Key>(max_entities + slot);
}
constexpr Slot slot_of_key(Key key) {
    return static_cast<Slot>(key - max_entities);
}
constexpr bool is_family(Key key) {
    return key < max_entities;
}

class KeySet {
public:
    void add(Key key) { words_[key / 64] |= std::uint64_t{1} << (key % 64); }
    [[nodiscard]] bool has(Key key) const { return ((words_[key / 64] >> (key % 64)) & 1) != 0; }
    void for_each(const auto& visit) const {
        for (std::size_t index = 0; index < words_.size(); ++index) {
            for (std::uint64_t word = words_[index]; word != 0; word &= word - 1) {
                visit(static_cast<Key>((index * 64) + static_cast<Key>(std::countr_zero(word))));
            }
        }
    }

private:
    std::array<std::uint64_t, key_count / 64> words_{};
};

}  // namespace tickline::snapshot
