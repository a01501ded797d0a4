#include "protocol/snapshot/delta.hpp"

#include <ranges>
#include <utility>

#include "protocol/snapshot/entity_delta.hpp"
#include "protocol/snapshot/quantise.hpp"

namespace tickline::snapshot {
namespace {

constexpr unsigned short_tick_bits = 12;
constexpr unsigned half_tick_bits = 31;

void write_long_tick(BitWriter& out, Tick tick) {
    const auto value = static_cast<std::uint64_t>(tick);
    out.field(low_bits(value, half_tick_bits), half_tick_bits);
    out.field(low_bits(value >> half_tick_bits, half_tick_bits), half_tick_bits);
}

Tick read_long_tick(BitReader& in) {
    const std::uint64_t low = in.field(half_tick_bits);
    return static_cast<Tick>(low | (in.field(half_tick_bits) << half_tick_bits));
}

// Scores and HUD values may span all 32 bits, so their differences wrap.
std::int32_t wrapping_sum(std::int64_t first, std::int64_t second) {
    return static_cast<std::int32_t>(first + second);
}

void write_value(BitWriter& out, std::int32_t base, std::int32_t now, unsigned order) {
    if (out.flag(base != now)) out.signed_number(wrapping_sum(now, -std::int64_t{base}), order);
}

std::int32_t read_value(BitReader& in, std::int32_t base, unsigned order) {
    return in.flag() ? wrapping_sum(base, in.signed_number(order)) : base;
}

void write_report(BitWriter& out, const InputReport& report, Tick tick) {
    if (!out.flag(report.newest_tick >= 0)) return;
    constexpr Tick reach = Tick{1} << 30;
    out.signed_number(
        static_cast<std::int32_t>(std::clamp(report.newest_tick - tick, -reach, reach)), 2);
    out.signed_number(to_milliseconds(report.lead), 6);
    out.flag(report.on_time);
}

InputReport read_report(BitReader& in, Tick tick) {
    if (!in.flag()) return {};
    return {.newest_tick = tick + in.signed_number(2),
            .lead = std::chrono::milliseconds{in.signed_number(6)},
            .on_time = in.flag()};
}

// The camera that looks ahead mostly moves as the steady one does.
std::int32_t expected_camera(const View& base, const View& now, std::size_t axis) {
    return wrapping_sum(base.camera[axis],
                        std::int64_t{now.steady_camera[axis]} - base.steady_camera[axis]);
}

void write_view(BitWriter& out, const View& base, const View& now) {
    for (std::size_t axis = 0; axis < now.camera.size(); ++axis) {
        write_value(out, base.steady_camera[axis], now.steady_camera[axis], 6);
        write_value(out, expected_camera(base, now, axis), now.camera[axis], 5);
    }
    if (!out.flag(base.hud != now.hud)) return;
    for (std::size_t i = 0; i < max_hud_values; ++i) write_value(out, base.hud[i], now.hud[i], 2);
}

View read_view(BitReader& in, const View& base) {
    View now = base;
    for (std::size_t axis = 0; axis < now.camera.size(); ++axis) {
        now.steady_camera[axis] = read_value(in, base.steady_camera[axis], 6);
        now.camera[axis] = read_value(in, expected_camera(base, now, axis), 5);
    }
    if (!in.flag()) return now;
    for (std::int32_t& value : now.hud) value = read_value(in, value, 2);
    return now;
}

void write_rows(BitWriter& out, const Frame& base, const Frame& now) {
    if (base.rows != now.rows) {
        const auto last = [](const Frame& frame) {
            return frame.rows.empty() ? Slot{0} : frame.rows.back().slot;
        };
        std::uint32_t skipped = 0;
        for (Slot slot = 0; slot <= std::max(last(base), last(now)); ++slot) {
            const Row* before = base.row(slot);
            const Row* after = now.row(slot);
            if (before != nullptr && after != nullptr ? *before == *after : before == after) {
                ++skipped;
                continue;
            }
            out.flag(true);
            out.number(std::exchange(skipped, 0), 2);
            write_row(out, before, after);
        }
    }
    out.flag(false);
}

void read_rows(BitReader& in, const Frame& base, Frame& now) {
    auto kept = base.rows.begin();
    for (std::size_t slot = 0; in.flag(); ++slot) {
        slot += in.number(2);
        in.require(slot < max_players);
        for (; kept != base.rows.end() && kept->slot < slot; ++kept) now.rows.push_back(*kept);
        const Row* before = kept != base.rows.end() && kept->slot == slot ? &*kept++ : nullptr;
        read_row(in, before, static_cast<Slot>(slot), now.rows);
    }
    now.rows.insert(now.rows.end(), kept, base.rows.end());
}

}  // namespace

void write_header(BitWriter& out, const DeltaHeader& header) {
    out.field(1 | (low_bits(header.epoch, epoch_bits) << 1), 1 + epoch_bits);
    out.flag(false);  // Not a half.
    out.flag(header.subset);
    out.field(header.age, age_bits);
    if (header.age == 0) {
        write_long_tick(out, header.tick);
    } else {
        out.field(low_bits(static_cast<std::uint64_t>(header.tick), short_tick_bits),
                  short_tick_bits);
    }
}

DeltaHeader read_header(BitReader& in, Tick newest) {
    DeltaHeader header;
    in.require(in.flag());
    header.epoch = static_cast<std::uint32_t>(in.field(epoch_bits));
    in.require(!in.flag());
    header.subset = in.flag();
    header.age = static_cast<unsigned>(in.field(age_bits));
    if (header.age == 0) {
        header.tick = read_long_tick(in);
    } else {
        // The baseline is no newer than `newest`, however long the silence has been.
        const Tick latest = newest + max_age;
        const std::uint64_t back = static_cast<std::uint64_t>(latest) - in.field(short_tick_bits);
        header.tick = latest - static_cast<Tick>(low_bits(back, short_tick_bits));
    }
    return header;
}

void write_personal(BitWriter& out, const Personal& base, const Personal& now, Tick tick) {
    write_report(out, now.report, tick);
    const bool switched = out.flag(base.watched != now.watched || now.watched == no_slot);
    if (switched) out.number(static_cast<Slot>(now.watched + 1), 0);
    write_view(out, switched ? View{} : base.view, now.view);
    if (out.flag(base.round != now.round)) {
        out.field(static_cast<std::uint8_t>(now.round.phase), 2);
        out.field(now.round.seconds_left, 8);
    }
}

Personal read_personal(BitReader& in, const Personal& base, Tick tick) {
    Personal now = base;
    now.report = read_report(in, tick);
    if (in.flag()) {
        now.watched = static_cast<Slot>(in.number(0) - 1);
        now.view = {};
    }
    now.view = read_view(in, now.view);
    if (in.flag()) {
        now.round.phase = static_cast<Phase>(in.field(2));
        now.round.seconds_left = static_cast<std::uint8_t>(in.field(8));
    }
    return now;
}

void write_cues(BitWriter& out, std::span<const TimedCue> cues, Tick tick) {
    out.number(static_cast<std::uint32_t>(cues.size()), 1);
    if (cues.empty()) return;
    const auto player_of = [](const TimedCue& timed) -> unsigned {
        return static_cast<Slot>(timed.cue.player + 1);
    };
    unsigned last_player = 1;
    for (const TimedCue& timed : cues) last_player = std::max(last_player, player_of(timed));
    out.number(last_player - 1, 4);
    TimedCue later{tick, {}};
    for (const TimedCue& timed : cues | std::views::reverse) {
        out.number(static_cast<std::uint32_t>(later.tick - timed.tick), 0);
        if (out.flag(timed.cue.sound != later.cue.sound)) out.number(timed.cue.sound, 1);
        out.up_to(player_of(timed), last_player);
        later = timed;
    }
}

void read_cues(BitReader& in, std::vector<TimedCue>& cues, Tick tick) {
    const std::size_t count = in.number(1);
    in.require(count <= max_delta_cues);
    if (count == 0 || !in.ok()) return;
    const unsigned last_player = static_cast<Slot>(in.number(4)) + 1U;
    cues.resize(count);
    TimedCue later{tick, {}};
    for (TimedCue& timed : cues | std::views::reverse) {
        later.tick -= in.number(0);
        if (in.flag()) later.cue.sound = static_cast<std::uint8_t>(in.number(1));
        later.cue.player = static_cast<Slot>(in.up_to(last_player) - 1);
        timed = later;
    }
}

void write_row(BitWriter& out, const Row* base, const Row* now) {
    out.flag(now != nullptr);
    if (now == nullptr) return;
    const Row before = base != nullptr ? *base : Row{};
    if (out.flag(before.entity != now->entity)) {
        out.number(static_cast<EntityId>(now->entity + 1), 6);
    }
    if (out.flag(before.status != now->status)) out.field(now->status, 2);
    write_value(out, before.score, now->score, 7);
}

void read_row(BitReader& in, const Row* base, Slot slot, std::vector<Row>& rows) {
    if (!in.flag()) return;
    Row row = base != nullptr ? *base : Row{.slot = slot};
    if (in.flag()) row.entity = static_cast<EntityId>(in.number(6) - 1);
    if (in.flag()) row.status = static_cast<std::uint32_t>(in.field(2));
    row.score = read_value(in, row.score, 7);
    rows.push_back(row);
}

void write_whole(BitWriter& out, const Frame& base, const Frame& now, Trails trails, unsigned age) {
    write_rows(out, base, now);
    write_entities(out, base.entities, now.entities, trails, age, 0);
}

void read_whole(BitReader& in, const Frame& base, Frame& now, unsigned age) {
    read_rows(in, base, now);
    read_entities(in, base.entities, now.entities, age, 0);
}

void write_key_gap(BitWriter& out, unsigned gap) {
    unsigned ones = gap / keys_per_gap_bit;
    for (constexpr unsigned run = 32; ones > run; ones -= run) out.field(low_bits(~0ULL, run), run);
    out.field(low_bits(~0ULL, ones) | (std::uint64_t{gap % keys_per_gap_bit} << (ones + 1)),
              ones + key_gap_bits);
}

unsigned read_key_gap(BitReader& in) {
    unsigned gap = 0;
    while (in.flag()) gap += keys_per_gap_bit;
    return gap + static_cast<unsigned>(in.field(key_gap_bits - 1));
}

std::uint16_t checksum_of(std::uint32_t epoch, Tick tick, const Personal& personal,
                          std::uint32_t digest) {
    const std::array<std::uint32_t, 6> context{epoch,
                                               static_cast<std::uint32_t>(tick),
                                               static_cast<std::uint32_t>(tick >> 32),
                                               personal.watched,
                                               static_cast<std::uint32_t>(personal.round.phase),
                                               personal.round.seconds_left};
    const std::uint32_t sum = digest + digest_of(personal.view) + digest_of(context);
    return static_cast<std::uint16_t>(sum ^ (sum >> 16));
}

}  // namespace tickline::snapshot
