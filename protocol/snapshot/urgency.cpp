#include "protocol/snapshot/urgency.hpp"

#include <algorithm>

namespace tickline::snapshot {
namespace {

constexpr int pixels_per_spot = 8;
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

void Urgency::place(const EntityState& root, bool jumped) {
    const Key key = root.id;
    const Spot spot = spot_at(root.x, root.y);
    x_[key] = spot.x;
    y_[key] = spot.y;
    bonus_[key] = 0;
    if (jumped) former_ticks_[key] = ticks_to_catch_up;
    if (former_ticks_[key] > 0) {
        --former_ticks_[key];
    } else {
        former_x_[key] = spot.x;
        former_y_[key] = spot.y;
    }
}

const Urgency::Beats& Urgency::beats_between(Tick from, Tick to) {
    Beats& beats = from == to - 1 ? usual_beats_ : other_beats_;
    if (beats.from == from && beats.to == to) return beats;
    beats.from = from;
    beats.to = to;
    for (std::uint32_t key = 0; key < key_count; ++key) {
        const std::uint32_t phase = (key * 0x9E3779B1U) >> (32 - max_beat);
        const std::uint32_t carried =
            (static_cast<std::uint32_t>(from) + phase) ^ (static_cast<std::uint32_t>(to) + phase);
        const int beat = std::min(32 - std::countl_zero(carried), max_beat);
        beats.weakness[key] = static_cast<std::uint8_t>(max_beat - beat);
    }
    return beats;
}

void Urgency::rank(const Column<std::uint8_t>& wanted, const Spot* focus, Tick last_sent,
                   Tick tick) {
    Column<std::uint8_t> ranks;
    ranks.fill(middle_remoteness);
    if (focus != nullptr) {
        const Spot from = *focus;
        for (std::size_t key = 0; key < max_entities; ++key) {
            const std::int16_t now = spots_between(from, x_[key], y_[key]);
            const std::int16_t former = spots_between(from, former_x_[key], former_y_[key]);
            const auto distance = static_cast<std::uint16_t>(std::min(now, former));
            const auto beyond = [distance](unsigned doublings) {
                const auto outside = static_cast<std::int16_t>(distance >> (near_bits + doublings));
                return outside < 1 ? outside : std::int16_t{1};
            };
            const auto remoteness =
                static_cast<std::uint8_t>(beyond(0) + beyond(1) + beyond(2) + beyond(3));
            const std::uint8_t bonus = bonus_[key];
            ranks[key] = static_cast<std::uint8_t>(std::max(remoteness, bonus) - bonus);
        }
    }
    // Local columns overlap no others, which lets the loop become vector code.
    const Column<std::uint8_t> weakness = beats_between(last_sent, tick).weakness;
    for (std::size_t key = 0; key < key_count; ++key) {
        const auto unwanted = static_cast<std::uint8_t>(wanted[key] - 1);
        ranks[key] = static_cast<std::uint8_t>((ranks[key] + weakness[key]) | unwanted);
    }
    ranks_ = ranks;
}

}  // namespace tickline::snapshot
