// Surfaces that move or give way: floating platforms and bridges.

#include "games/platformer/rules.hpp"

namespace tickline::platformer {
namespace {

constexpr float crumble_seconds = 0.75F;
constexpr float first_fall_speed = 20;
constexpr float crumble_gravity = 250;

// How far a brick has dropped, by its touched_ticks.
constexpr auto brick_drops = [] {
    std::array<float, 256> drops{};
    float speed = first_fall_speed;
    for (std::size_t tick = Brick::holding_ticks + 1; tick < drops.size(); ++tick) {
        speed += crumble_gravity * dt;
        drops[tick] = drops[tick - 1] + (speed * dt);
    }
    return drops;
}();

Point platform_corner(const PlatformPlan& plan, Point centre) {
    return {centre.x - (plan.home.width() / 2), centre.y - (real(cell) / 2)};
}

Platform new_platform(const PlatformPlan& plan) {
    if (plan.mode != PlatformPlan::Mode::rail) {
        const Point home{plan.home.x, plan.home.y};
        return {home, home};
    }
    const Point corner = platform_corner(plan, plan.ride.rail.point(plan.ride.start));
    return {corner, corner, {plan.ride.start}};
}

void crumble_platform(Platform& platform, const Actor* rider, Events& events) {
    if (platform.fall_speed > 0) {
        platform.fall_speed += crumble_gravity * dt;
        platform.corner.y += platform.fall_speed * dt;
        if (platform.corner.y > surface_gone_below) platform.away_ticks = fallen_return_ticks;
        return;
    }
    platform.stood_seconds = rider != nullptr ? platform.stood_seconds + dt : 0;
    if (rider != nullptr && platform.stood_seconds >= crumble_seconds) {
        platform.fall_speed = first_fall_speed;
        cue(events, Sound::crumble, rider->player->slot);
    }
}

const Actor* first_rider(Actors actors, std::size_t platform) {
    for (const Actor& actor : actors) {
        if (actor.player->body.platform == platform) return &actor;
    }
    return nullptr;
}

void carry(Body& body, const Level& level, const Things& things) {
    if (body.platform == no_index) return;
    if (level.platforms[body.platform].mode != PlatformPlan::Mode::rail) return;
    const Platform& platform = things.platforms[body.platform];
    body.x += platform.corner.x - platform.previous.x;
    body.y += platform.corner.y - platform.previous.y;
}

void age_brick(Brick& brick, float deck_y, bool company) {
    if (brick.away_ticks > 0) {
        if (company && --brick.away_ticks == 0) brick = {};
    } else if (brick.touched_ticks > 0) {
        ++brick.touched_ticks;
        if (deck_y + brick.drop() > surface_gone_below) brick.away_ticks = fallen_return_ticks;
    }
}

}  // namespace

float Brick::drop() const {
    return brick_drops[touched_ticks];
}

void reset_surfaces(Things& things, const Level& level) {
    things.platforms.clear();
    for (const PlatformPlan& plan : level.platforms) things.platforms.push_back(new_platform(plan));
    things.bricks.assign(level.brick_count, {});
}

std::optional<std::size_t> brick_under(const Body& body, const BridgePlan& bridge) {
    const int brick = whole((body.centre() - bridge.deck.x) / cell);
    if (brick < 0 || brick >= bridge.deck.cells) return std::nullopt;
    return bridge.first_brick + static_cast<std::size_t>(brick);
}

void move_platforms(World& world, const Level& level, Actors actors, Events& events) {
    for (std::size_t i = 0; i < level.platforms.size(); ++i) {
        const PlatformPlan& plan = level.platforms[i];
        Platform& platform = world.things.platforms[i];
        if (platform.away_ticks > 0) {
            if (world.has_company() && --platform.away_ticks == 0) platform = new_platform(plan);
            continue;
        }
        platform.previous = platform.corner;
        if (plan.mode == PlatformPlan::Mode::rail) {
            platform.corner = platform_corner(plan, platform.rider.advance(plan.ride));
        } else if (plan.mode == PlatformPlan::Mode::crumble) {
            crumble_platform(platform, first_rider(actors, i), events);
        }
    }
    for (const Actor& actor : actors) carry(actor.player->body, level, world.things);
}

void crumble_bridges(World& world, const Level& level, Actors actors, Events& events) {
    std::vector<Brick>& bricks = world.things.bricks;
    for (const BridgePlan& bridge : level.bridges) {
        const auto count = static_cast<std::size_t>(bridge.deck.cells);
        for (Brick& brick : std::span(bricks).subspan(bridge.first_brick, count)) {
            age_brick(brick, bridge.deck.y, world.has_company());
        }
    }
    for (const Actor& actor : actors) {
        if (actor.bridge == no_index) continue;
        const auto brick = brick_under(actor.player->body, level.bridges[actor.bridge]);
        if (!brick || bricks[*brick].touched_ticks > 0) continue;
        bricks[*brick].touched_ticks = 1;
        cue(events, Sound::crumble, actor.player->slot);
    }
}

}  // namespace tickline::platformer
