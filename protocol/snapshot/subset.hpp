#pragma once

// The body of a delta that covers only some units, each against the last state of it that the
// client has acknowledged.

#include <functional>
#include <limits>

#include "protocol/snapshot/catalogue.hpp"

namespace tickline::snapshot {

struct SubsetWritten {
    bool closes = false;  // Nothing is left stale, so whole deltas can build on it.
    std::uint32_t digest = 0;
    std::uint32_t entities_deferred = 0;
};

// What one client has been sent of each unit, and what it has acknowledged.
class SubsetLedger {
public:
    explicit SubsetLedger(Tick origin) : origin_(origin) {}

    // Ticks are kept in 32 bits, so after half a year a ledger has to make way for a new one.
    [[nodiscard]] bool is_worn_out(Tick tick) const { return tick - origin_ > (Tick{1} << 30); }

    // Fills `out` up to `limit_bits`. The client also holds all that `whole_base` held.
    // `usual_age` is the header's. A ledger serves one catalogue, by whose numbers it goes.
    SubsetWritten write(BitWriter& out, std::size_t limit_bits, const History& history,
                        Catalogue& catalogue, const Interest& interest, Tick whole_base,
                        unsigned usual_age);
    // For a subset written during the last history_ticks.
    void acknowledge(Tick tick);
    void forget() { std::ranges::fill(acked_, never_acked); }

private:
    static constexpr std::int32_t never_acked = std::numeric_limits<std::int32_t>::min();

    [[nodiscard]] std::int32_t offset_of(Tick tick) const;
    void grow(std::size_t units);

    Tick origin_;
    Column<std::int32_t> acked_;  // Ticks after origin_.
    // For each block and tick, a bit for each unit that was sent.
    std::vector<std::array<std::uint64_t, history_ticks>> sent_;
};

// Gives the frame of that many ticks ago, an empty one for 0, or null.
using Baselines = std::function<const Frame*(unsigned age)>;

struct SubsetRead {
    bool closes = false;
    bool has_baselines = true;
    KeySet replaced;  // The units that it brings or removes.
};

SubsetRead read_subset(BitReader& in, const Baselines& baselines, unsigned usual_age,
                       Frame& subset);

// A scene put together from snapshots of several ticks.
struct MergedScene {
    Frame frame;
    std::vector<Tick> ticks;  // One for each entity.

    // `old_ticks` is empty if all of `old` is from one tick.
    void merge(const Frame& old, std::span<const Tick> old_ticks, const Frame& subset,
               const KeySet& replaced);
};

}  // namespace tickline::snapshot
