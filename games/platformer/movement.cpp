// From velocity to position. Every surface is one-way: only the walls of a gap, the underside of a
// spike platform and the world's edges block anything but a fall.

#include <cmath>

#include "games/platformer/rules.hpp"

namespace tickline::platformer {
namespace {

constexpr float standing_y = 220;  // With the feet on the floor.
constexpr float spike_platform_thickness = 11;

// One search for the highest surface that the feet have crossed. Among equals the last wins.
class Descent {
public:
    Descent(Body& body, float feet_before)
        : body_(body), feet_before_(feet_before), reach_(body.feet()) {}

    bool lands_on(const Ledge& ledge) { return lands_on(ledge, ledge.y); }
    // A surface that has moved counts as crossed if the feet were above where it was.
    bool lands_on(const Ledge& ledge, float height_before) {
        return feet_before_ <= height_before && reach_ >= ledge.y && land_if_over(ledge);
    }
    // Keeps a rider on a platform that has risen past the feet.
    bool clings_to(const Ledge& ledge) {
        const float sunk = reach_ - ledge.y;
        return 0 <= sunk && sunk < cell && land_if_over(ledge);
    }

private:
    bool land_if_over(const Ledge& ledge) {
        if (!body_.over(ledge.span())) return false;
        body_.put_feet_at(ledge.y);
        body_.vy = 0;
        body_.on_ground = true;
        reach_ = ledge.y;
        return true;
    }

    Body& body_;
    float feet_before_;
    float reach_;
};

// Gives the floating platform landed on, or no_index.
std::uint8_t land_on_platforms(Body& body, float feet_before, const Level& level,
                               const Things& things) {
    Descent descent{body, feet_before};
    for (const PillarPlan& pillar : level.pillars) descent.lands_on(pillar.top);

    const auto top = [&](std::size_t index) {
        const Point corner = things.platforms[index].corner;
        return Ledge{corner.x, corner.y, level.platforms[index].home.cells};
    };
    std::uint8_t support = no_index;
    for (std::size_t i = 0; i < things.platforms.size(); ++i) {
        const Platform& platform = things.platforms[i];
        if (platform.away_ticks == 0 && descent.lands_on(top(i), platform.previous.y)) {
            support = static_cast<std::uint8_t>(i);
        }
    }
    const std::uint8_t ridden = body.platform;
    if (!body.on_ground && ridden != no_index && things.platforms[ridden].away_ticks == 0 &&
        descent.clings_to(top(ridden))) {
        support = ridden;
    }
    return support;
}

std::uint8_t land_on_bridges(Body& body, float feet_before, const Level& level,
                             const Things& things) {
    Descent descent{body, feet_before};
    std::uint8_t support = no_index;
    for (std::size_t i = 0; i < level.bridges.size(); ++i) {
        const BridgePlan& bridge = level.bridges[i];
        const Span span = bridge.deck.span();
        if (body.centre() < span.left || body.centre() >= span.right) continue;
        const auto brick = brick_under(body, bridge);
        if (brick && things.bricks[*brick].holds() && descent.lands_on(bridge.deck)) {
            support = static_cast<std::uint8_t>(i);
        }
    }
    return support;
}

void land_on_spike_platforms(Body& body, float feet_before, const Level& level) {
    Descent descent{body, feet_before};
    for (const Ledge& ledge : level.spike_platforms) descent.lands_on(ledge);
}

void bump_spike_platforms(Body& body, float feet_before, const Level& level) {
    const float head_before = ((feet_before - 48) + 16) + 18;
    float top = body.head();
    for (const Ledge& ledge : level.spike_platforms) {
        const float underside = ledge.y + spike_platform_thickness;
        if (body.over(ledge.span()) && head_before >= underside && top < underside) {
            body.y = underside - 18;
            body.vy = 0;
            top = underside;
        }
    }
}

void keep_inside_gap(Body& body, float gap) {
    const float last = gap + (gap_width - 1);
    if (body.centre() >= gap && body.centre() <= last) return;
    body.x = (body.centre() < gap ? gap : last) - 24;
    body.vx = 0;
}

void land_on_floor(Player& player, const Level& level, Events& events) {
    Body& body = player.body;
    if (body.y < standing_y || level.gap_at(body.centre())) return;
    body.y = standing_y;
    body.vy = 0;
    body.on_ground = true;
    for (std::size_t i = 0; i < level.pads.size(); ++i) {
        const float left = level.pads[i].x + cell;
        if (!body.over({left, left + cell})) continue;
        body.vy = level.pads[i].launch_vy;
        body.on_ground = false;
        body.pad = static_cast<std::uint8_t>(i);
        body.pad_ticks_left = pad_spring_ticks;
        cue(events, Sound::pad, player.slot);
        return;
    }
}

bool rests_at(const Body& body, float height) {
    return body.vy == 0 && std::abs(body.feet() - height) <= 0.01F;
}

void keep_between_sides(Body& body, const Level& level) {
    if (body.left() < 0) body.x = -15;
    if (body.right() > real(level.width)) body.x = real(level.width - 33);
}

void keep_under_ceiling(Body& body) {
    if (body.head() >= 0) return;
    body.y = -18;
    body.vy = 0;
}

// Honours a jump pressed just after leaving the ground or just before reaching it.
void run_grace_timers(Player& player, bool was_grounded, Events& events) {
    Body& body = player.body;
    if (body.on_ground || (was_grounded && body.vy >= 0)) {
        body.coyote = Body::grace_seconds;
    } else {
        count_down(body.coyote);
    }
    if (body.jump_buffer > 0 && body.on_ground && !was_grounded) {
        start_jump(player, events);
    } else {
        count_down(body.jump_buffer);
    }
}

void travel(Body& body) {
    body.x += body.vx * dt;
    body.y += body.vy * dt;
}

void climb(Body& body, const Level& level) {
    const ClimbablePlan& held = level.climbables[body.climbable];
    const auto let_go = [&body] {
        body.climbable = no_index;
        body.vy = 0;
    };
    body.coyote = body.jump_buffer = 0;
    body.platform = no_index;
    travel(body);
    if (!body.hitbox().shares_columns(held.grab_box())) {
        let_go();
        return;
    }
    if (body.head() < held.y) {
        body.y = held.y - 18;
        body.vy = 0;
    }
    if (body.feet() > held.y + real(held.height)) let_go();
    keep_between_sides(body, level);
}

std::uint8_t move_freely(Player& player, const Level& level, const Things& things, Events& events) {
    Body& body = player.body;
    const bool was_grounded = body.on_ground;
    const float feet_before = body.feet();
    const float centre_before = body.centre();
    body.on_ground = false;
    body.vy += gravity * dt;
    steer(body, level.physics, was_grounded);
    travel(body);

    std::uint8_t platform = no_index;
    std::uint8_t bridge = no_index;
    if (body.vy >= 0) {
        platform = land_on_platforms(body, feet_before, level, things);
        bridge = land_on_bridges(body, feet_before, level, things);
        land_on_spike_platforms(body, feet_before, level);
    } else {
        bump_spike_platforms(body, feet_before, level);
    }
    if (feet_before > floor_top) {
        if (const auto gap = level.gap_at(centre_before)) keep_inside_gap(body, *gap);
    }
    land_on_floor(player, level, events);

    // A later, higher landing takes the weight off an earlier one.
    if (platform != no_index && !rests_at(body, things.platforms[platform].corner.y)) {
        platform = no_index;
    }
    if (bridge != no_index && !rests_at(body, level.bridges[bridge].deck.y)) bridge = no_index;
    body.platform = platform;

    keep_between_sides(body, level);
    keep_under_ceiling(body);
    run_grace_timers(player, was_grounded, events);
    return bridge;
}

}  // namespace

std::uint8_t move_body(Player& player, const Level& level, const Things& things, Events& events) {
    if (!player.body.climbing()) return move_freely(player, level, things, events);
    climb(player.body, level);
    return no_index;
}

}  // namespace tickline::platformer
