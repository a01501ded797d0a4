#include "protocol/snapshot/track_delta.hpp"

#include <cstdlib>

#include "tickline/expect.hpp"

namespace tickline::snapshot {
namespace {

// What has become of a track, likeliest first.
enum Course : std::uint8_t { on_course, one_off, turned, curved, stopped, off_course };

constexpr unsigned pull_order = 6;
constexpr unsigned launch_order = 7;
constexpr unsigned turn_miss_order = 4;
constexpr int max_nudge = 7;  // A launch this near the old speed is not worth remembering.

// In fine steps.
std::int32_t travel(std::int32_t speed, std::int32_t pull, std::int32_t ticks) {
    return (speed * ticks) + (pull * (ticks * (ticks + 1) / 2));
}

// A damaged message may name any distance, so the sum wraps.
std::int32_t moved_by(std::int32_t value, std::int32_t steps) {
    return static_cast<std::int32_t>(std::int64_t{value} + steps);
}

// What stops has come half of its way, give or take as much.
struct Halt {
    std::int32_t place;
    unsigned order;

    Halt(Track base, unsigned age) {
        const auto [speed, pull] = base.motion;
        const std::int32_t half = travel(speed, pull, static_cast<int>(age)) >> (fine_bits + 1);
        place = moved_by(base.value, half);
        order = static_cast<unsigned>(std::bit_width(static_cast<unsigned>(std::abs(half)) | 63U));
    }
};

// A curve has gained its new speed evenly.
std::int32_t curve_end(Track base, std::int32_t speed, unsigned age) {
    const std::int32_t old = base.motion.speed;
    const std::int32_t twice = (static_cast<std::int32_t>(age) * (old + speed)) + speed - old;
    return moved_by(base.value, round_off(twice, fine_bits + 1));
}

// Surprises grow with a baseline's age.
unsigned curve_order(unsigned age) {
    return static_cast<unsigned>(std::bit_width(age)) + 1;
}
unsigned curve_miss_order(unsigned age) {
    return static_cast<unsigned>(std::bit_width(age * age >> 2));
}

// A new stretch, which began `stretch` ticks ago, after the old one had run its course until then.
struct Turn {
    Track base;
    int stretch;
    int old_ticks;

    Turn(Track from, unsigned stretch_ticks, unsigned age)
        : base(from),
          stretch(static_cast<int>(stretch_ticks)),
          old_ticks(static_cast<int>(age) - stretch) {}

    [[nodiscard]] std::int32_t smooth_launch() const {
        return round_off(base.motion.speed + (old_ticks * base.motion.pull), launch_bits);
    }
    [[nodiscard]] Track end(std::int16_t launch, std::int16_t pull) const {
        const std::int32_t speed = launch * (1 << launch_bits);
        const std::int32_t way =
            travel(base.motion.speed, base.motion.pull, old_ticks) + travel(speed, pull, stretch);
        return {moved_by(base.value, round_off(way, fine_bits)),
                {static_cast<std::int16_t>(speed + (stretch * pull)), pull}};
    }
};

}  // namespace

void write_surprise(BitWriter& out, std::int32_t value, unsigned order) {
    const auto size = static_cast<unsigned>(std::min(std::abs(value), 2));
    out.choice(size, 2);
    if (size == 1) out.flag(value < 0);
    if (size == 2) out.signed_number(value, order);
}

std::int32_t read_surprise(BitReader& in, unsigned order) {
    const unsigned size = in.choice(2);
    if (size == 2) return in.signed_number(order);
    return static_cast<std::int32_t>(size) - (2 * static_cast<std::int32_t>(in.field(size)));
}

Track coast(Track track, unsigned age) {
    const auto [speed, pull] = track.motion;
    const auto ticks = static_cast<int>(age);
    return {moved_by(track.value, round_off(travel(speed, pull, ticks), fine_bits)),
            {static_cast<std::int16_t>(speed + (ticks * pull)), pull}};
}

void TrackCoder::write(BitWriter& out, Track base, Track now, unsigned stretch, unsigned age) {
    const Track coasted = coast(base, age);
    const std::int32_t miss = now.value - coasted.value;
    const bool same_motion = now.motion == coasted.motion;
    if (same_motion && std::abs(miss) <= 1) {
        // The course and the sign in one go, since no branch could guess them.
        constexpr std::array<std::uint8_t, 4> codes{0b1, 0b010, 0, 0b110};
        out.field(codes[static_cast<unsigned>(miss) % codes.size()], miss == 0 ? 1 : 3);
    } else if (now.motion == Motion{}) {
        const Halt halt(base, age);
        out.choice(stopped, off_course);
        out.signed_number(now.value - halt.place, halt.order);
    } else if (same_motion) {
        out.choice(off_course, off_course);
        out.signed_number(miss, 2);
    } else if (is_curve(now.motion)) {
        out.choice(curved, off_course);
        out.signed_number((now.motion.speed >> fine_bits) - (base.motion.speed >> fine_bits),
                          curve_order(age));
        out.signed_number(now.value - curve_end(base, now.motion.speed, age),
                          curve_miss_order(age));
    } else {
        out.choice(turned, off_course);
        write_turn(out, base, now, stretch, age);
    }
}

Track TrackCoder::read(BitReader& in, Track base, unsigned age) {
    const unsigned course = in.choice(off_course);
    if (course == turned) return read_turn(in, base, age);
    if (course == curved) {
        const std::int16_t speed = curve_speed(
            moved_by(base.motion.speed >> fine_bits, in.signed_number(curve_order(age))));
        return {moved_by(curve_end(base, speed, age), in.signed_number(curve_miss_order(age))),
                {speed, 0}};
    }
    if (course == stopped) {
        const Halt halt(base, age);
        return {moved_by(halt.place, in.signed_number(halt.order)), {}};
    }
    Track now = coast(base, age);
    const std::int32_t miss =
        course == off_course
            ? in.signed_number(2)
            : static_cast<std::int32_t>(course) - (2 * static_cast<std::int32_t>(in.field(course)));
    now.value = moved_by(now.value, miss);
    return now;
}

void TrackCoder::write_turn(BitWriter& out, Track base, Track now, unsigned stretch, unsigned age) {
    expect(stretch - 1 <= age, "a motion changes only where a stretch begins");
    const Turn turn(base, stretch, age);
    out.up_to(stretch - 1, age);

    const std::int16_t pull = now.motion.pull;
    if (out.flag(pull != base.motion.pull)) {
        const auto strength = static_cast<std::int16_t>(std::abs(pull));
        if (!pulls_.write(out, strength)) out.number(static_cast<unsigned>(strength), pull_order);
        if (pull != 0) out.flag(pull < 0);
    }
    const auto launch =
        static_cast<std::int16_t>((now.motion.speed - (turn.stretch * pull)) >> launch_bits);
    const std::int32_t blow = launch - turn.smooth_launch();
    if (out.flag(std::abs(blow) <= max_nudge)) {
        out.signed_number(blow, 0);
    } else if (!launches_.write(out, launch)) {
        out.signed_number(blow, launch_order);
    }
    write_surprise(out, now.value - turn.end(launch, pull).value, turn_miss_order);
}

Track TrackCoder::read_turn(BitReader& in, Track base, unsigned age) {
    const Turn turn(base, in.up_to(age) + 1, age);
    std::int16_t pull = base.motion.pull;
    if (in.flag()) {
        pull = pulls_.read(in, [&] { return in.number(pull_order); });
        if (pull != 0 && in.flag()) pull = static_cast<std::int16_t>(-pull);
    }
    const auto read_launch = [&](unsigned order) {
        return static_cast<std::int16_t>(moved_by(turn.smooth_launch(), in.signed_number(order)));
    };
    const std::int16_t launch =
        in.flag() ? read_launch(0) : launches_.read(in, [&] { return read_launch(launch_order); });
    Track now = turn.end(launch, pull);
    now.value = moved_by(now.value, read_surprise(in, turn_miss_order));
    return now;
}

}  // namespace tickline::snapshot
