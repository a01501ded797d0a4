#pragma once

// What a room needs in order to send subsets: when each unit last changed, whose turn it is, and
// the bits already encoded for another client.

#include <utility>

#include "protocol/snapshot/bits.hpp"
#include "protocol/snapshot/history.hpp"
#include "protocol/snapshot/urgency.hpp"

namespace tickline::snapshot {

// A family or a row. One that has been removed is a unit too, and its removal is its last change.
struct Unit {
    std::uint32_t digest = 0;
    std::uint32_t records = 0;  // This tick's latest encoding, counted from 1.
    std::uint16_t first = 0;    // Index into the newest frame's entities or rows.
    std::uint8_t generation = 0;
};

// Whom a subset is for.
struct Interest {
    Slot watched = no_slot;
    Tick last_sent = -1;
};

class Catalogue {
public:
    explicit Catalogue(const History& history);
    void update();  // After each History::record.

    [[nodiscard]] const Unit& unit(Key key) const { return units_[key]; }
    // 1 for each unit that a client may have heard of.
    [[nodiscard]] const Column<std::uint8_t>& used() const { return used_; }
    [[nodiscard]] const Column<std::uint8_t>& sizes() const { return sizes_; }  // 0 once removed.
    // The low half of the tick.
    [[nodiscard]] const Column<std::uint32_t>& changed_at() const { return changed_at_; }
    [[nodiscard]] Entities family(Key key) const;

    // Calls `take(key, must)` until it refuses: first with the watched player's family, then with
    // the units whose `wanted` is 1, by urgency. `must` is set up to the first of the other units,
    // which may overdraw a budget, or a large family would never be sent. True if all were taken.
    bool offer(const Interest& interest, Column<std::uint8_t>& wanted, const auto& take) {
        for (const Key key : rank(interest, wanted)) {
            if (key < key_count && !take(key, true)) return false;
        }
        bool first = true;
        return urgency_.offer([&](Key key) { return take(key, std::exchange(first, false)); });
    }

    // A unit against its state `age` ticks ago, or against nothing for 0.
    BitStore::Entry encode(Key key, unsigned age);
    [[nodiscard]] BitSpan bits(BitStore::Entry entry) const { return store_[entry]; }

private:
    struct Record {
        BitStore::Entry entry;
        std::uint32_t next = 0;
        unsigned age = 0;
    };

    void describe(const Frame& before);
    // Returns the keys that go before all others, with key_count for none.
    std::array<Key, 2> rank(const Interest& interest, Column<std::uint8_t>& wanted);
    [[nodiscard]] Entities old_family(Key key, unsigned age) const;

    const History* history_;
    Column<Unit> units_;
    Column<std::uint8_t> used_{};
    Column<std::uint8_t> sizes_{};
    Column<std::uint32_t> changed_at_{};
    Urgency urgency_;
    // Each frame's Unit::first by id, since a search through a frame long out of the cache is slow.
    std::array<std::vector<std::uint16_t>, history_ticks> old_firsts_;
    std::vector<Record> records_;
    BitStore store_;
};

}  // namespace tickline::snapshot
