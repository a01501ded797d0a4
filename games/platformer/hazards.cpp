// Spike blocks, axes, saws and flames, and the list of all that hurts.

#include <cmath>

#include "games/platformer/rules.hpp"

namespace tickline::platformer {
namespace {

constexpr float block_gone_below = 428;
constexpr float saw_speed = 180;
constexpr float axe_arm = 42;

void spin(std::uint16_t& degrees, int degrees_per_second) {
    degrees = static_cast<std::uint16_t>((degrees + (degrees_per_second / ticks_per_second)) % 360);
}

bool flies_off(const Ride& ride) {
    return ride.rail.layout == Rail::Layout::line && !ride.rail.capped;
}

Point block_corner(Point centre) {
    return {centre.x - 12, centre.y - 12};
}

SpikeBlock new_spike_block(const Ride& ride) {
    return {block_corner(ride.rail.point(ride.start)),
            {ride.start},
            flies_off(ride) ? SpikeBlock::State::waiting : SpikeBlock::State::riding};
}

void move_spike_block(SpikeBlock& block, const Ride& ride, int view_right) {
    if (block.state == SpikeBlock::State::waiting) {
        if (whole(block.corner.x) >= view_right) return;
        block.state = SpikeBlock::State::riding;
    }
    spin(block.degrees, 360);
    if (block.state == SpikeBlock::State::flying) {
        block.vy += gravity * dt;
        block.corner.x += (ride.speed * cell) * dt;
        block.corner.y += block.vy * dt;
        if (block.corner.y > block_gone_below) block.away_ticks = fallen_return_ticks;
        return;
    }
    const Point centre = block.rider.advance(ride);
    if (flies_off(ride) && block.rider.returning) {
        block.state = SpikeBlock::State::flying;
    } else {
        block.corner = block_corner(centre);
    }
}

void swing(Axe& axe, const AxePlan& plan) {
    if (plan.mode == AxePlan::Mode::spin) {
        axe.degrees = std::fmod(axe.degrees + (180 * dt), 360.0F);
    } else {
        axe.seconds = std::fmod(axe.seconds + dt, 2.0F);
        axe.degrees = 60 * sine(pi * axe.seconds);
    }
}

Box blade_box(const Axe& axe, const AxePlan& plan) {
    const float angle = to_radians(axe.degrees);
    const float x = plan.pivot.x - (axe_arm * sine(angle));
    const float y = plan.pivot.y + (axe_arm * cosine(angle));
    return {whole(x - 14), whole(y - 14), 28, 28};
}

void move_saw(Saw& saw, const SawPlan& plan) {
    spin(saw.degrees, 720);
    saw.x += (saw.leftward ? -saw_speed : saw_speed) * dt;
    if (saw.x >= plan.patrol.right) {
        saw.x = plan.patrol.right;
        saw.leftward = true;
    } else if (saw.x <= plan.patrol.left) {
        saw.x = plan.patrol.left;
        saw.leftward = false;
    }
}

void move_flame(Flame& flame) {
    using State = Flame::State;
    if (flame.state == State::rising || flame.state == State::falling) {
        flame.vy += gravity * dt;
        flame.y += flame.vy * dt;
    }
    switch (flame.state) {
        case State::waiting:
            flame.timer -= dt;
            if (flame.timer <= 0) flame = {.vy = -550, .state = State::rising};
            break;
        case State::rising:
            if (flame.vy >= 0) flame = {.y = flame.y, .state = State::flipping};
            break;
        case State::flipping:
            flame.timer += dt;
            if (flame.timer >= Flame::flip_seconds) flame.state = State::falling;
            break;
        case State::falling:
            if (flame.y >= Flame::resting_y) flame = {.timer = 1.5F};
            break;
    }
}

}  // namespace

void reset_hazards(Things& things, const Level& level) {
    things.spike_blocks.clear();
    for (const Ride& ride : level.spike_blocks)
        things.spike_blocks.push_back(new_spike_block(ride));
    things.axes.assign(level.axes.size(), {});
    things.saws.clear();
    for (const SawPlan& plan : level.saws) things.saws.push_back({plan.start.x, plan.leftward});
    things.flames.clear();
    for (const FlamePlan& plan : level.flames) things.flames.push_back({.timer = plan.delay});
}

void move_hazards(World& world, const Level& level, int view_right) {
    Things& things = world.things;
    for (std::size_t i = 0; i < level.spike_blocks.size(); ++i) {
        SpikeBlock& block = things.spike_blocks[i];
        if (block.away_ticks == 0) {
            move_spike_block(block, level.spike_blocks[i], view_right);
        } else if (world.has_company() && --block.away_ticks == 0) {
            block = new_spike_block(level.spike_blocks[i]);
        }
    }
    for (std::size_t i = 0; i < level.axes.size(); ++i) swing(things.axes[i], level.axes[i]);
    for (std::size_t i = 0; i < level.saws.size(); ++i) move_saw(things.saws[i], level.saws[i]);
    for (Flame& flame : things.flames) move_flame(flame);
}

void list_dangers(const Things& things, const Level& level, Dangers& dangers) {
    for (std::size_t i = 0; i < level.enemies.size(); ++i) {
        dangers.add(enemy_box(things.enemies[i], level.enemies[i].species));
    }
    for (std::size_t i = 0; i < level.axes.size(); ++i) {
        dangers.add(blade_box(things.axes[i], level.axes[i]));
    }
    for (std::size_t i = 0; i < level.saws.size(); ++i) {
        dangers.add({whole(things.saws[i].x) + 4, whole(level.saws[i].start.y) + 4, 24, 24});
    }
    for (const SpikeBlock& block : things.spike_blocks) {
        if (block.away_ticks == 0)
            dangers.add({whole(block.corner.x), whole(block.corner.y), 24, 24});
    }
    for (const Ledge& row : level.spike_rows) {
        // One box a spike, because a player at rest is thrown away from the middle of the box.
        for (int i = 0; i < row.cells; ++i) {
            dangers.add({whole(row.x) + (cell * i), whole(row.y), cell, cell});
        }
    }
    for (const Ledge& ledge : level.spike_platforms) {
        dangers.add({whole(ledge.x), whole(ledge.y) - 2, cell * ledge.cells, 13});
    }
    for (std::size_t i = 0; i < level.flames.size(); ++i) {
        const Flame& flame = things.flames[i];
        if (flame.state == Flame::State::waiting) continue;
        dangers.add({whole(level.flames[i].x) + 17, whole(flame.y) + 17, 14, 15});
    }
}

}  // namespace tickline::platformer
