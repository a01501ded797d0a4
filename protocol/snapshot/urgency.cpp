#include "protocol/snapshot/urgency.hpp"

#include <algorithm>
#include <utility>

namespace tickline::snapshot {
namespace {

constexpr int pixels_per_spot = 8;
constexpr int cell_bits = 3;       // A cell is 8 spots wide, or 64 pixels.
constexpr unsigned near_bits = 4;  // Within 16 spots, or 128 pixels, all is equally near.
constexpr std::uint8_t middle_remoteness = 2;
constexpr std::uint8_t ticks_to_catch_up = 64;

// The larger of the two axes' distances, all in 16 bits so that a vector holds many.
inline std::int16_t spots_between(Urgency::Spot from, std::int16_t x, std::int16_t y) {
    const auto across = static_cast<std::int16_t>(x - from.x);
    const auto back = static_cast<std::int16_t>(from.x - x);
    const auto down = static_cast<std::int16_t>(y - from.y);
    const auto up = static_cast<std::int16_t>(from.y - y);
    const std::int16_t wide = std::max(across, back);
    const std::int16_t high = std::max(down, up);
    return std::max(wide, high);
}

}  // namespace

Urgency::Spot Urgency::spot_at(std::int32_t x, std::int32_t y) {
    const auto coarse = [](std::int32_t steps) {
        constexpr std::int32_t limit = 0x3FFF;  // So that differences fit in 16 bits.
        const std::int32_t spots = steps / (pixels_per_spot * steps_per_pixel);
        return static_cast<std::int16_t>(std::clamp(spots, -limit, limit));
    };
    return {coarse(x), coarse(y)};
}

void Urgency::grow(std::size_t units) {
    for (auto* column : {&x_, &y_, &former_x_, &former_y_}) column->resize(units);
    for (auto* column : {&former_ticks_, &bonus_, &usual_beats_.ranks, &other_beats_.ranks}) {
        column->resize(units);
    }
    placeless_.resize(units, 0xFF);
    for (Ranking& ranking : rankings_) ranking.ranks.resize(units);
}

void Urgency::place(UnitIndex unit, const EntityState& root, bool jumped) {
    const Spot spot = spot_at(root.x, root.y);
    x_[unit] = spot.x;
    y_[unit] = spot.y;
    bonus_[unit] = 0;
    const bool is_new = std::exchange(placeless_[unit], 0) != 0;
    if (jumped && !is_new) former_ticks_[unit] = ticks_to_catch_up;
    if (former_ticks_[unit] > 0) {
        --former_ticks_[unit];
    } else {
        former_x_[unit] = spot.x;
        former_y_[unit] = spot.y;
    }
}

const Column<std::uint8_t>& Urgency::beats_between(Tick from, Tick to) {
    Ranking& beats = from == to - 1 ? usual_beats_ : other_beats_;
    if (beats.from == from && beats.to == to) return beats.ranks;
    beats.from = from;
    beats.to = to;
    std::uint32_t hash = 0;
    for (std::uint8_t& weakness : beats.ranks) {
        const std::uint32_t phase = (hash += 0x9E3779B1U) >> (32 - max_beat);
        const std::uint32_t carried =
            (static_cast<std::uint32_t>(from) + phase) ^ (static_cast<std::uint32_t>(to) + phase);
        const int beat = std::min(32 - std::countl_zero(carried), max_beat);
        weakness = static_cast<std::uint8_t>(max_beat - beat);
    }
    return beats.ranks;
}

std::array<std::uint8_t, block_units> Urgency::remoteness(std::size_t first, Spot centre) const {
    std::array<std::uint8_t, block_units> result;  // NOLINT(*-member-init)
    for (std::size_t i = 0; i < block_units; ++i) {
        const std::size_t unit = first + i;
        const std::int16_t now = spots_between(centre, x_[unit], y_[unit]);
        const std::int16_t former = spots_between(centre, former_x_[unit], former_y_[unit]);
        const auto distance = static_cast<std::uint16_t>(std::min(now, former));
        const auto beyond = [distance](unsigned doublings) {
            const auto outside = static_cast<std::int16_t>(distance >> (near_bits + doublings));
            return outside < 1 ? outside : std::int16_t{1};
        };
        const auto far = static_cast<std::uint8_t>(beyond(0) + beyond(1) + beyond(2) + beyond(3));
        const std::uint8_t bonus = bonus_[unit];
        const std::uint8_t placeless = placeless_[unit];
        const auto placed = static_cast<std::uint8_t>(std::max(far, bonus) - bonus);
        result[i] =
            static_cast<std::uint8_t>((placed & ~placeless) | (middle_remoteness & placeless));
    }
    // A copy, since the result itself might overlap the columns, and forbid vector code.
    return std::array{result};
}

const Column<std::uint8_t>& Urgency::ranks(std::optional<Spot> focus, Tick last_sent, Tick tick) {
    const Spot spot = focus.value_or(Spot{});
    const auto cell = [](std::int16_t at) { return static_cast<std::size_t>(at >> cell_bits); };
    const auto middle = [](std::int16_t at) {
        return static_cast<std::int16_t>((at & -(1 << cell_bits)) + (1 << (cell_bits - 1)));
    };
    if (focus) focus = Spot{middle(spot.x), middle(spot.y)};
    Ranking& ranking =
        rankings_[(cell(spot.x) % cells_across * cells_across) + (cell(spot.y) % cells_across)];
    if (ranking.centre == focus && ranking.from == last_sent && ranking.to == tick) {
        return ranking.ranks;
    }
    ranking.centre = focus;
    ranking.from = last_sent;
    ranking.to = tick;
    const std::uint8_t* const beats = beats_between(last_sent, tick).data();
    for (std::size_t first = 0; first < ranking.ranks.size(); first += block_units) {
        std::array<std::uint8_t, block_units> ranks{};
        if (focus) ranks = remoteness(first, *focus);
        for (std::size_t i = 0; i < block_units; ++i) {
            ranks[i] = static_cast<std::uint8_t>(ranks[i] + beats[first + i]);
        }
        std::ranges::copy(ranks, &ranking.ranks[first]);
    }
    return ranking.ranks;
}

}  // namespace tickline::snapshot
