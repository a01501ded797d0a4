#pragma once

// What a room needs in order to send subsets: when each unit last changed, whose turn it is, and
// the bits already encoded for another client.

#include "protocol/snapshot/bits.hpp"
#include "protocol/snapshot/history.hpp"

namespace tickline::snapshot {

// A family or a row. One that has been removed is a unit too, and its removal is its last change.
struct Unit {
    Tick changed_at = 0;
    std::int32_t x = 0;  // Where a family is or last was.
    std::int32_t y = 0;
    std::uint32_t digest = 0;
    std::uint32_t records = 0;  // This tick's first encoding, counted from 1.
    std::uint16_t first = 0;    // Index into the newest frame's entities or rows.
    std::uint8_t size = 0;      // 0 once removed.
    bool is_player = false;
};

// Whom a subset is for.
struct Interest {
    Slot watched = no_slot;
    Tick last_sent = -1;
};

class Catalogue {
public:
    explicit Catalogue(const History& history);
    void update(const History& history);  // After each History::record.

    [[nodiscard]] const Unit& unit(Key key) const { return units_[key]; }
    [[nodiscard]] std::span<const Key> keys() const { return keys_; }  // Ascending.

    struct Ranking {
        std::span<const Key> keys;  // Most urgent first. Valid until the next ranking.
        std::size_t own = 0;        // The first so many are the watched player's.
    };
    // Orders the units for which `wanted(key)` holds, after the watched player's.
    Ranking rank(const History& history, const Interest& interest, const auto& wanted) {
        candidates_.resize(keys_.size());
        std::size_t count = 0;
        for (const Key key : keys_) {
            candidates_[count] = key;
            count += wanted(key) ? 1U : 0U;
        }
        return sort(history, interest, std::span{candidates_}.first(count));
    }

    // A unit against its state `age` ticks ago, or against nothing for 0.
    BitStore::Entry encode(const History& history, Key key, unsigned age);
    [[nodiscard]] BitSpan bits(BitStore::Entry entry) const { return store_[entry]; }

    // Room for one subset's choice, which each client uses in turn.
    std::array<BitStore::Entry, key_count> chosen;

private:
    struct Record {
        BitStore::Entry entry;
        std::uint32_t next = 0;
        unsigned age = 0;
    };

    void describe(const History& history, const Frame& before);
    Ranking sort(const History& history, const Interest& interest, std::span<const Key> keys);

    std::array<Unit, key_count> units_;
    std::vector<Key> keys_;
    std::vector<Key> candidates_;
    std::vector<std::uint8_t> ranks_;
    std::vector<Key> ranked_;
    std::vector<Record> records_;
    BitStore store_;
};

}  // namespace tickline::snapshot
