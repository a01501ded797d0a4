#pragma once

// The layout of a delta snapshot, but for its entities. docs/snapshots.md has every bit.
//
//     header     the epoch, the kind, the baseline's age, the tick
//     personal   the input report, the watched slot and its view, the round
//     cues
//     body       for a whole scene, rows and entities; for a subset, its units
//     checksum

#include "protocol/snapshot/bits.hpp"
#include "protocol/snapshot/frame.hpp"
#include "protocol/snapshot/input_report.hpp"
#include "protocol/snapshot/trail.hpp"

namespace tickline {

// As a Join and a Welcome name it. It rises with each change to the bits of a delta.
inline constexpr std::uint8_t delta_format = 1;

}  // namespace tickline

namespace tickline::snapshot {

inline constexpr unsigned epoch_bits = 7;
inline constexpr unsigned age_bits = 6;
inline constexpr unsigned checksum_bits = 16;
inline constexpr std::size_t max_delta_cues = 73;

struct DeltaHeader {
    std::uint32_t epoch = 0;  // Only its low bits travel.
    Tick tick = 0;
    unsigned age = 0;  // Of the baseline. 0 stands for an empty one.
    bool subset = false;
};

void write_header(BitWriter& out, const DeltaHeader& header);
// `newest` is the tick of the last snapshot decoded.
DeltaHeader read_header(BitReader& in, Tick newest);

// All of a snapshot but its entities, rows and cues.
struct Personal {
    InputReport report;
    Slot watched = no_slot;
    View view;
    Round round;
};

// If `base` watches another slot, it is as good as an empty one.
void write_personal(BitWriter& out, const Personal& base, const Personal& now, Tick tick);
Personal read_personal(BitReader& in, const Personal& base, Tick tick);

void write_cues(BitWriter& out, std::span<const TimedCue> cues, Tick tick);
void read_cues(BitReader& in, std::vector<TimedCue>& cues, Tick tick);

// Null stands for an empty slot.
void write_row(BitWriter& out, const Row* base, const Row* now);
void read_row(BitReader& in, const Row* base, Slot slot, std::vector<Row>& rows);

void write_whole(BitWriter& out, const Frame& base, const Frame& now, Trails trails, unsigned age);
void read_whole(BitReader& in, const Frame& base, Frame& now, unsigned age);

// The distance between the keys of a subset, as a Rice code, whose total is known in advance:
// key_gap_bits for each unit, and one bit for every keys_per_gap_bit keys passed.
inline constexpr unsigned key_gap_bits = 4;
inline constexpr unsigned keys_per_gap_bit = 1U << (key_gap_bits - 1);
inline constexpr unsigned unit_count_bits = 11;
inline constexpr std::size_t max_units = (1U << unit_count_bits) - 1;
void write_key_gap(BitWriter& out, unsigned gap);
unsigned read_key_gap(BitReader& in);

// `digest` is that of the entities and rows that the snapshot vouches for.
std::uint16_t checksum_of(std::uint32_t epoch, Tick tick, const Personal& personal,
                          std::uint32_t digest);

}  // namespace tickline::snapshot
