#pragma once

// How the server finds each entity's Motion, from places more exact than those that it sends.
//
// A track, which is x, y or the angle, is cut into stretches of even acceleration. A stretch lasts
// while it keeps close to the true speed, and until then a delta need say next to nothing of it.
// Where the acceleration changes in every tick, the track is a curve instead.

#include "protocol/snapshot/frame.hpp"

namespace tickline::snapshot {

// The speed at which a stretch begins has this many of its low bits clear.
inline constexpr int launch_bits = 2;
inline constexpr int lean_bits = 10;

// A curve has no pull, and a speed that is rounded to the middle of a whole step: one at which no
// stretch begins.
constexpr std::int16_t curve_speed(std::int32_t whole_steps) {
    return static_cast<std::int16_t>((static_cast<std::uint32_t>(whole_steps) << fine_bits) + 7);
}
constexpr bool is_curve(Motion motion) {
    return motion == Motion{curve_speed(motion.speed >> fine_bits), 0};
}

constexpr std::int32_t round_off(std::int32_t value, int bits) {
    return (value + (1 << (bits - 1))) >> bits;
}

// The angle that the lean of `now` predicts.
constexpr std::int16_t leaning_angle(const EntityState& base, const EntityState& now) {
    return wrap_angle(base.angle + round_off(now.x_motion.speed * now.lean, lean_bits) -
                      round_off(base.x_motion.speed * now.lean, lean_bits));
}

struct Place {
    float x = 0;
    float y = 0;
    float rotation = 0;

    bool operator==(const Place&) const = default;
};

class TrackTrail {
public:
    // `moved` is in fine steps a tick. After `skipped` ticks the motion starts afresh.
    Motion follow(Motion motion, float moved, bool skipped);

    [[nodiscard]] float speed() const { return speed_; }
    [[nodiscard]] float gain() const { return gain_; }
    // Unless the motion is zero or a curve: the ticks of its stretch so far. That began at most one
    // tick before the motion last changed course.
    [[nodiscard]] unsigned ticks() const { return ticks_; }

private:
    float speed_ = 0;
    float gain_ = 0;  // Of speed, in the last tick.
    std::uint8_t ticks_ = 0;
    std::uint8_t uneven_ticks_ = 0;  // In a row.
    bool just_turned_ = false;
};

class Trail {
public:
    Trail() = default;
    explicit Trail(Place place) : place_(place) {}

    // Gives `now`, which is at `place` some `ticks` after `before`, its motions and its lean.
    void follow(Place place, unsigned ticks, const EntityState& before, EntityState& now);

    TrackTrail x;
    TrackTrail y;
    TrackTrail angle;

private:
    std::int16_t follow_lean(const EntityState& before, const EntityState& now, float turn);

    Place place_;
    std::int16_t likely_lean_ = 0;
    std::uint8_t ticks_off_lean_ = 0;
    bool resting_ = true;
};

// One for each of a list of entities.
using Trails = std::span<const Trail>;

}  // namespace tickline::snapshot
