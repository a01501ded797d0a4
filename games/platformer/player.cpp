// What is a player's own: spawning, animation, checkpoints, knockback and the camera.

#include <cmath>

#include "games/platformer/rules.hpp"

namespace tickline::platformer {
namespace {

constexpr float invulnerable_seconds = 1.5F;
constexpr float knockback_speed = 220;
constexpr float knockback_lift = 150;

struct Clip {
    int first_frame;
    int frames;
    float frame_ms;
};

const Clip& clip_of(Gait gait) {
    static constexpr std::array<Clip, 5> clips{
        {{0, 4, 150}, {4, 4, 100}, {8, 2, 150}, {12, 1, 200}, {16, 2, 100}}};
    return clips[static_cast<std::size_t>(gait)];
}

Gait gait_of(const Body& body) {
    if (body.climbing()) return Gait::climb;
    if (!body.on_ground) return body.vy < 0 ? Gait::jump : Gait::fall;
    return std::abs(body.vx) > 8 ? Gait::walk : Gait::idle;
}

// Whether a player's frame with its left edge at x is clear of what lies in wait on the spot.
bool safe_to_respawn(float x, const Level& level) {
    const auto in_the_way = [x](Span span) { return x < span.right && span.left < x + 48; };
    const auto around_gap = [](float gap) { return Span{gap, gap + gap_width}; };
    const auto around_flame = [](const FlamePlan& flame) { return Span{flame.x, flame.x + 48}; };
    return std::ranges::none_of(level.gaps, in_the_way, around_gap) &&
           std::ranges::none_of(level.spike_rows, in_the_way, &Ledge::span) &&
           std::ranges::none_of(level.spike_platforms, in_the_way, &Ledge::span) &&
           std::ranges::none_of(level.flames, in_the_way, around_flame);
}

float camera_target(const Body& body, const Level& level, float lookahead) {
    const float centred = body.centre() - (real(screen_width) / 2);
    return std::clamp(centred + lookahead, 0.0F, real(level.width - screen_width));
}

void ease_toward(float& camera, float target) {
    const float distance = target - camera;
    camera = std::abs(distance) > 0.5F ? camera + ((distance * 8) * dt) : target;
}

}  // namespace

Player new_player(Slot slot, const Level& level) {
    Player player{.slot = slot};
    begin_run(player, level);
    return player;
}

void begin_run(Player& player, const Level& level) {
    player.tally = {.hearts = level.initial_hearts,
                    .lives = level.initial_lives,
                    .next_life_score = level.score_per_life};
    begin_level(player, level);
}

void begin_level(Player& player, const Level& level) {
    player = {.slot = player.slot,
              .generation = player.generation,
              .respawn = level.start,
              .tally = player.tally};
    spawn(player, level);
}

void spawn(Player& player, const Level& level) {
    player.body = {.x = player.respawn.x};
    player.body.put_feet_at(player.respawn.y);
    player.camera = player.steady_camera = camera_target(player.body, level, 0);
    ++player.generation;
}

void animate(Body& body) {
    const Gait gait = gait_of(body);
    if (gait != body.gait) {
        body.gait = gait;
        body.animation = {};
    }
    const bool hanging_still = gait == Gait::climb && body.vy == 0;
    if (!hanging_still) body.animation.advance(clip_of(gait).frames, clip_of(gait).frame_ms);
}

std::uint8_t sheet_frame(const Body& body) {
    return static_cast<std::uint8_t>(clip_of(body.gait).first_frame + body.animation.step);
}

void reach_authored_checkpoint(Player& player, const Level& level, Events& events) {
    const std::uint8_t before = player.checkpoints_reached;
    while (player.checkpoints_reached < level.checkpoints.size() &&
           level.checkpoints[player.checkpoints_reached].x <= player.body.x) {
        player.respawn = level.checkpoints[player.checkpoints_reached++];
    }
    if (player.checkpoints_reached != before) cue(events, Sound::checkpoint, player.slot);
}

void reach_screen_checkpoint(Player& player, const Level& level) {
    const int screen = whole(player.body.x / screen_width);
    if (!level.checkpoints.empty() || screen <= player.best_screen) return;
    player.best_screen = screen;
    for (int x = screen * screen_width; x >= 0 && real(x) > player.respawn.x; x -= 8) {
        if (!safe_to_respawn(real(x), level)) continue;
        player.respawn.x = real(x);
        return;
    }
}

void knock_back(Body& body, const Box& source) {
    const float speed = std::sqrt((body.vx * body.vx) + (body.vy * body.vy));
    if (speed > 1) {
        body.vx = -(body.vx / speed) * knockback_speed;
        body.vy = (-(body.vy / speed) * knockback_speed) - knockback_lift;
    } else {
        const bool to_the_right = body.centre() >= real(source.x) + (real(source.width) / 2);
        body.vx = to_the_right ? knockback_speed : -knockback_speed;
        body.vy = -knockback_lift;
    }
    body.on_ground = false;
    body.climbable = no_index;
    body.hurt_timer = invulnerable_seconds;
}

void follow_with_camera(Player& player, const Level& level) {
    const float limit = level.physics.cam_lookahead_max;
    const float lookahead =
        std::clamp(player.body.vx * level.physics.cam_lookahead_vx_factor, -limit, limit);
    ease_toward(player.camera, camera_target(player.body, level, lookahead));
    ease_toward(player.steady_camera, camera_target(player.body, level, 0));
}

}  // namespace tickline::platformer
