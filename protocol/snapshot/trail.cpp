#include "protocol/snapshot/trail.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tickline::snapshot {
namespace {

// All in fine steps.
constexpr float fine_per_pixel = steps_per_pixel << fine_bits;
constexpr float fine_per_degree = steps_per_degree << fine_bits;
constexpr float max_speed = 64 * fine_per_pixel;
constexpr float max_pull = 16 * fine_per_pixel;
constexpr float speed_tolerance = 4;
constexpr float gain_tolerance = 0.25F;
constexpr std::uint8_t curve_ticks = 4;  // A bounce takes three uneven ones.
constexpr float max_gentle_gain = 64;    // More is a blow, unless the last tick had it too.
constexpr float min_snap = 16;
constexpr float min_leaning_gain = 8;
constexpr std::uint8_t max_ticks_off_lean = 16;

int nearest(float value) {
    return static_cast<int>(value + std::copysign(0.5F, value));
}

float shortest_turn(float degrees) {
    return std::abs(degrees) <= 180 ? degrees : degrees - std::copysign(360.0F, degrees);
}

}  // namespace

Motion TrackTrail::follow(Motion motion, float moved, bool skipped) {
    if (!(std::abs(moved) <= max_speed)) moved = 0;
    const float gain = moved - std::exchange(speed_, moved);
    const float former_gain = std::exchange(gain_, gain);
    const bool turned_before = std::exchange(just_turned_, false);
    const bool steady = std::abs(gain - former_gain) <= gain_tolerance;
    uneven_ticks_ = steady ? 0 : std::min<std::uint8_t>(uneven_ticks_ + 1, curve_ticks);
    if (moved == 0) return {};
    if (uneven_ticks_ == curve_ticks) return {curve_speed(nearest(moved) >> fine_bits), 0};

    const int speed = motion.speed + motion.pull;
    if (std::abs(moved - static_cast<float>(speed)) <= speed_tolerance && !skipped) {
        if (ticks_ < 255) ++ticks_;
        return {static_cast<std::int16_t>(speed), motion.pull};
    }
    const bool even = std::abs(gain) <= max_gentle_gain || (steady && std::abs(gain) <= max_pull);
    const int pull = even ? nearest(gain) : motion.pull;
    // Only the tick after a blow shows how the stretch that began with it goes on.
    ticks_ = even && turned_before && !skipped ? 2 : 1;
    just_turned_ = true;
    const int gained = ticks_ * pull;
    const int launch = nearest((moved - static_cast<float>(gained)) / (1 << launch_bits));
    return {static_cast<std::int16_t>((launch * (1 << launch_bits)) + gained),
            static_cast<std::int16_t>(pull)};
}

void Trail::follow(Place place, unsigned ticks, const EntityState& before, EntityState& now) {
    const Place from = std::exchange(place_, place);
    const bool rested = std::exchange(resting_, place == from);
    now.lean = before.lean;
    // A child that leaves its place is most often just put in another.
    if (rested && (resting_ || !now.is_root())) return;

    const bool skipped = ticks > 1;
    const float share = skipped ? 1 / static_cast<float>(ticks) : 1;
    now.x_motion = x.follow(before.x_motion, (place.x - from.x) * fine_per_pixel * share, skipped);
    now.y_motion = y.follow(before.y_motion, (place.y - from.y) * fine_per_pixel * share, skipped);
    const float turn = shortest_turn(place.rotation - from.rotation) * fine_per_degree * share;
    now.lean = follow_lean(before, now, turn);
    now.angle_motion = angle.follow(before.angle_motion, now.lean != 0 ? 0 : turn, skipped);
    // What aims at something snaps round, and does not go on turning.
    if (std::abs(angle.gain()) > std::max(min_snap, std::abs(angle.speed()) / 4)) {
        now.angle_motion = {};
    }
}

// An entity leans once it has twice turned in the same proportion to the speed that it gained.
std::int16_t Trail::follow_lean(const EntityState& before, const EntityState& now, float turn) {
    if (now.lean != 0) {
        // What runs against a wall goes nowhere, and yet may lean.
        const bool fits = x.speed() == 0 || std::abs(now.angle - leaning_angle(before, now)) <= 2;
        ticks_off_lean_ = static_cast<std::uint8_t>(fits ? 0 : ticks_off_lean_ + 1);
        if (ticks_off_lean_ < max_ticks_off_lean) return now.lean;
        ticks_off_lean_ = 0;
        return 0;
    }
    if (turn == 0 || std::abs(x.gain()) < min_leaning_gain) return 0;
    const float ratio = turn / x.gain() * (1 << (lean_bits - fine_bits));
    const auto lean = static_cast<std::int16_t>(std::abs(ratio) < 1000 ? nearest(ratio) : 0);
    return std::exchange(likely_lean_, lean) == lean ? lean : std::int16_t{0};
}

}  // namespace tickline::snapshot
