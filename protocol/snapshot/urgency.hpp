#pragma once

// Which units a client needs most.
//
// This takes no memory of what each client was sent. Every unit has a beat that runs like the marks
// of a ruler: stronger every other tick, stronger still every fourth and so on, each unit at a
// phase of its own. Distance weakens it, so each doubling of distance halves how often a unit is
// sent, yet every unit's turn comes. All who watch from one cell of a grid share a ranking. And
// since all clients get a unit on the same ticks, they mostly hold the same baseline for it and
// share one encoding.

#include <optional>

#include "protocol/snapshot/frame.hpp"

namespace tickline::snapshot {

// Units are numbered as they first appear, so that work and memory follow the size of a scene.
using UnitIndex = std::uint16_t;

// One value for each unit, in whole blocks. The compiler turns a loop over one into vector code.
template <class T>
using Column = std::vector<T>;
inline constexpr std::size_t block_units = 64;

class Urgency {
public:
    static constexpr int max_beat = 14;
    static constexpr int max_remoteness = 4;
    static constexpr int rank_count = max_beat + max_remoteness + 1;

    struct Spot {
        std::int16_t x = 0;
        std::int16_t y = 0;

        bool operator==(const Spot&) const = default;
    };
    static Spot spot_at(std::int32_t x, std::int32_t y);  // From steps.

    void grow(std::size_t units);
    // Each tick, for each family. `jumped` if it is new or of a new generation.
    void place(UnitIndex unit, const EntityState& root, bool jumped);
    void mark_as_player(UnitIndex unit) { bonus_[unit] = 1; }  // After place().

    // For each unit, with 0 the most urgent. Without a focus, all are equally near.
    const Column<std::uint8_t>& ranks(std::optional<Spot> focus, Tick last_sent, Tick tick);

private:
    static constexpr std::size_t cells_across = 8;  // Cells further apart take turns in the cache.

    struct Ranking {
        std::optional<Spot> centre;
        Tick from = -1;
        Tick to = -1;
        Column<std::uint8_t> ranks;
    };

    // How far each unit's strongest beat between two ticks falls short of max_beat.
    const Column<std::uint8_t>& beats_between(Tick from, Tick to);
    [[nodiscard]] std::array<std::uint8_t, block_units> remoteness(std::size_t first,
                                                                   Spot centre) const;

    // Where a family is or last was, and for a while after a jump, where clients may still draw it.
    Column<std::int16_t> x_;
    Column<std::int16_t> y_;
    Column<std::int16_t> former_x_;
    Column<std::int16_t> former_y_;
    Column<std::uint8_t> former_ticks_;
    Column<std::uint8_t> bonus_;
    Column<std::uint8_t> placeless_;  // 0xFF for a row, which is neither near nor far.
    Ranking usual_beats_;             // For the clients that were sent the last tick.
    Ranking other_beats_;
    std::array<Ranking, cells_across * cells_across> rankings_;
};

}  // namespace tickline::snapshot
