// From held buttons to velocity.

#include "games/platformer/rules.hpp"

namespace tickline::platformer {
namespace {

constexpr float jump_speed = -325;
constexpr float jump_cut = 0.45F;
constexpr float climb_speed = 80;
constexpr float grab_allowed_below = 1.25F;  // Of the hurt timer: a hit forbids it for 0.25 s.

void try_to_grab(Body& body, const Level& level) {
    const Box hitbox = body.hitbox();
    for (std::size_t i = 0; i < level.climbables.size(); ++i) {
        if (!level.climbables[i].grab_box().meets(hitbox)) continue;
        body.climbable = static_cast<std::uint8_t>(i);
        body.on_ground = false;
        return;
    }
}

std::int8_t pressed_direction(Input input, Button positive, Button negative) {
    if (input.held(positive)) return 1;
    return input.held(negative) ? -1 : 0;
}

void work_jump_button(Player& player, bool held, Events& events) {
    Body& body = player.body;
    if (held && !body.jump_held) {
        body.jump_buffer = Body::grace_seconds;
        if (body.on_ground || body.coyote > 0) start_jump(player, events);
    }
    if (!held && body.jump_held && body.vy < 0) body.vy *= jump_cut;
    body.jump_held = held;
}

}  // namespace

InputLayout Game::input() {
    return {{"left", "right", "up", "down", "jump", "run", "fire"}};
}

void start_jump(Player& player, Events& events) {
    Body& body = player.body;
    body.vy = jump_speed;
    body.on_ground = false;
    body.jump_held = true;
    body.coyote = body.jump_buffer = 0;
    cue(events, Sound::jump, player.slot);
}

void apply_input(Player& player, const Level& level, Input input, Events& events) {
    Body& body = player.body;
    const bool jump = input.held(Button::jump);
    if (!body.climbing() && input.held(Button::up) && !jump &&
        body.hurt_timer <= grab_allowed_below) {
        try_to_grab(body, level);
    }
    const std::int8_t direction = pressed_direction(input, Button::right, Button::left);
    if (direction != 0) body.facing_left = direction < 0;

    if (body.climbing()) {
        body.vx = real(direction) * climb_speed;
        body.vy = real(pressed_direction(input, Button::down, Button::up)) * climb_speed;
        if (jump) {
            body.climbable = no_index;
            start_jump(player, events);
        }
    } else {
        body.running = input.held(Button::run);
        body.steering = direction;
        work_jump_button(player, jump, events);
    }
    if (player.charge.step(input.held(Button::fire)) == Charge::Event::filled) {
        cue(events, Sound::charged, player.slot);
    }
}

void steer(Body& body, const Physics& physics, bool grounded) {
    if (grounded) body.took_off_running = body.running;
    const bool fast = body.took_off_running;

    if (body.steering == 0) {
        const float loss = (grounded ? physics.ground_friction : physics.air_friction) * dt;
        if (body.vx > 0) {
            body.vx = std::max(body.vx - loss, 0.0F);
        } else if (body.vx < 0) {
            body.vx = std::min(body.vx + loss, 0.0F);
        }
        return;
    }

    float accel = fast ? physics.air_accel_run : physics.air_accel_walk;
    if (grounded) {
        accel = fast ? physics.run_ground_accel : physics.walk_ground_accel;
        if (body.vx * real(body.steering) < 0) accel += physics.ground_counter_accel;
    }
    const float cap = fast ? physics.run_max_speed : physics.walk_max_speed;
    body.vx = body.steering > 0 ? std::min(body.vx + (accel * dt), cap)
                                : std::max(body.vx - (accel * dt), -cap);
}

}  // namespace tickline::platformer
