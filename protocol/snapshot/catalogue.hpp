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
    Key key = 0;
    std::uint16_t first = 0;  // Index into the newest frame's entities or rows.
    std::uint32_t digest = 0;
    std::uint32_t records = 0;  // This tick's latest encoding, counted from 1.
    std::uint8_t generation = 0;
    bool live = false;
};

// Whom a subset is for.
struct Interest {
    Slot watched = no_slot;
    Tick last_sent = -1;
};

struct Offered {
    bool all_taken = true;
    std::uint32_t entities_left = 0;
};

class Catalogue {
public:
    explicit Catalogue(const History& history);
    void update();  // After each History::record.

    [[nodiscard]] std::size_t column_size() const { return units_.size(); }
    [[nodiscard]] UnitIndex index_of(Key key) const { return indices_[key]; }
    [[nodiscard]] const Unit& unit(std::size_t index) const { return units_[index]; }
    // The low half of the tick.
    [[nodiscard]] const Column<std::uint32_t>& changed_at() const { return changed_at_; }
    [[nodiscard]] Entities family(UnitIndex index) const;  // Empty for a row, or once removed.

    // Calls `take(index, must)` until it refuses: first with the watched player's family, then with
    // the units that `is_wanted(index)`, by urgency. `must` is set up to the first of the other
    // units, which may overdraw a budget, or a large family would never be sent.
    Offered offer(const Interest& interest, const auto& is_wanted, const auto& take) {
        const Own own = own_units(interest.watched);
        Offered offered;
        offered.entities_left = mark_wanted(ranks_for(interest, own), is_wanted);
        const auto hand_over = [&](UnitIndex index, bool must) {
            offered.all_taken = take(index, must);
            if (!offered.all_taken) return false;
            if (std::exchange(wanted_[index], unwanted) != unwanted) {
                offered.entities_left -= sizes_[index];
            }
            return true;
        };
        if (own.row != no_unit && is_wanted(own.row) && !hand_over(own.row, true)) return offered;
        if (own.body != no_unit && !hand_over(own.body, true)) return offered;

        bool first = true;
        const std::uint8_t* const end = wanted_.data() + unit_count_;
        for (int rank = 0; rank < Urgency::rank_count; ++rank) {
            for (const std::uint8_t* at = wanted_.data(); at != end; ++at) {
                at = static_cast<const std::uint8_t*>(
                    std::memchr(at, rank, static_cast<std::size_t>(end - at)));
                if (at == nullptr) break;
                const auto index = static_cast<UnitIndex>(at - wanted_.data());
                if (!hand_over(index, std::exchange(first, false))) return offered;
            }
        }
        return offered;
    }

    // A live family against its state `age` ticks ago, or against nothing for 0. Or a row.
    BitStore::Entry encode(UnitIndex index, unsigned age);
    [[nodiscard]] BitSpan bits(BitStore::Entry entry) const { return store_[entry]; }

private:
    static constexpr UnitIndex no_unit = 0xFFFF;
    static constexpr std::uint8_t unwanted = 0xFF;

    struct Own {
        UnitIndex row = no_unit;
        UnitIndex body = no_unit;
    };
    struct Record {
        BitStore::Entry entry;
        std::uint32_t next = 0;
        unsigned age = 0;
    };

    // The one pass over all units that is made for each client. Returns the entities wanted.
    std::uint32_t mark_wanted(const Column<std::uint8_t>& ranks, const auto& is_wanted) {
        std::uint32_t entities = 0;
        for (std::size_t first = 0; first < unit_count_; first += block_units) {
            std::array<std::uint8_t, block_units> marks;  // NOLINT(*-member-init)
            for (std::size_t i = 0; i < block_units; ++i) {
                marks[i] = is_wanted(first + i) ? 0 : unwanted;
            }
            std::uint16_t in_block = 0;
            for (std::size_t i = 0; i < block_units; ++i) {
                in_block = static_cast<std::uint16_t>(in_block + (sizes_[first + i] & ~marks[i]));
                marks[i] |= ranks[first + i];
            }
            entities += in_block;
            std::ranges::copy(marks, &wanted_[first]);
        }
        return entities;
    }

    void number_new_units();
    void describe(const Frame& before);
    [[nodiscard]] Own own_units(Slot watched) const;
    const Column<std::uint8_t>& ranks_for(const Interest& interest, Own own);
    [[nodiscard]] Entities old_family(Key key, unsigned age) const;

    const History* history_;
    std::array<UnitIndex, key_count> indices_{};
    std::size_t unit_count_ = 0;
    Column<Unit> units_;
    Column<std::uint8_t> sizes_;  // In entities.
    Column<std::uint32_t> changed_at_;
    Column<std::uint8_t> wanted_;  // The rank of each unit that the client at hand wants.
    Urgency urgency_;
    // Each frame's Unit::first by id, since a search through a frame long out of the cache is slow.
    std::array<std::vector<std::uint16_t>, history_ticks> old_firsts_;
    std::vector<Record> records_;
    BitStore store_;
};

}  // namespace tickline::snapshot
