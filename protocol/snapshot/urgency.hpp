#pragma once

// Which units a client needs most.
//
// This takes no memory of what each client was sent. Every unit has a beat that runs like the marks
// of a ruler: stronger every other tick, stronger still every fourth and so on, each unit at a
// phase of its own. Distance weakens it, so each doubling of distance halves how often a unit is
// sent, yet every unit's turn comes. And since all clients get a unit on the same ticks, they
// mostly hold the same baseline for it and share one encoding.

#include <cstring>

#include "protocol/snapshot/frame.hpp"

namespace tickline::snapshot {

// One value for each key. Every client in a large room passes over all keys every tick, and the
// compiler turns loops over whole columns into vector code.
template <class T>
using Column = std::array<T, key_count>;

class Urgency {
public:
    struct Spot {
        std::int16_t x = 0;
        std::int16_t y = 0;
    };
    static Spot spot_at(std::int32_t x, std::int32_t y);  // From steps.

    // Each tick, for each family. `jumped` if it is new or of a new generation.
    void place(const EntityState& root, bool jumped);
    void mark_as_player(EntityId root) { bonus_[root] = 1; }  // After place().

    // Ranks the units whose `wanted` is 1. Without a focus, all are equally near.
    void rank(const Column<std::uint8_t>& wanted, const Spot* focus, Tick last_sent, Tick tick);
    // Offers them, most urgent first, until `take` refuses one. True if it took all.
    bool offer(const auto& take) const {
        const std::uint8_t* const end = ranks_.data() + ranks_.size();
        for (int rank = 0; rank < rank_count; ++rank) {
            for (const std::uint8_t* at = ranks_.data();; ++at) {
                at = static_cast<const std::uint8_t*>(
                    std::memchr(at, rank, static_cast<std::size_t>(end - at)));
                if (at == nullptr) break;
                if (!take(static_cast<Key>(at - ranks_.data()))) return false;
            }
        }
        return true;
    }

private:
    static constexpr int max_beat = 14;
    static constexpr int max_remoteness = 4;
    static constexpr int rank_count = max_beat + max_remoteness + 1;

    // How far each unit's strongest beat between two ticks falls short of max_beat.
    struct Beats {
        Tick from = -1;
        Tick to = -1;
        Column<std::uint8_t> weakness{};
    };
    const Beats& beats_between(Tick from, Tick to);

    // Where a family is or last was, and for a while after a jump, where clients may still draw it.
    Column<std::int16_t> x_{};
    Column<std::int16_t> y_{};
    Column<std::int16_t> former_x_{};
    Column<std::int16_t> former_y_{};
    Column<std::uint8_t> former_ticks_{};
    Column<std::uint8_t> bonus_{};
    Beats usual_beats_;  // For the clients that were sent the last tick.
    Beats other_beats_;
    Column<std::uint8_t> ranks_{};
};

}  // namespace tickline::snapshot
