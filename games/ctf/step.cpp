#include <fmt/format.h>

#include "games/ctf/game.hpp"

namespace tickline::ctf {
namespace {

constexpr float foot_radius = 6;
constexpr float hit_radius = 8;
constexpr float flag_reach = 14;
constexpr std::uint8_t dash_ticks = 10;

// True on the tick that it reaches 0.
bool count_down(auto& ticks) {
    if (ticks == 0) return false;
    return --ticks == 0;
}

void reward(Body& body, int points, int coins) {
    body.score = std::min(body.score + points, max_score);
    body.coins = static_cast<std::uint8_t>(std::min(body.coins + coins, 99));
}

void respawn(World& world, const Level& level, Slot slot) {
    Soldier& soldier = world.soldiers[slot];
    Body& body = soldier.body;
    // People choose their teams, and bots even them out.
    if (soldier.bot && headcount(world, body.side) > headcount(world, other(body.side)) + 1) {
        body.side = other(body.side);
    }
    const Box& base = level.bases[body.side];
    const int column = slot / 2 % 2;
    const int row = slot / 4 % 4;
    body.at = base.centre + Point{base.half.x * (static_cast<float>(column) - 0.5F),
                                  base.half.y * (static_cast<float>(row) - 1.5F) * 0.4F};
    body.down = body.reload = body.winded = 0;
    body.shield = 2 * ticks_per_second;
    ++body.life;
    soldier.trail.fill(body.at);
    soldier.wounds = soldier.sore = 0;
    soldier.spotted = afterglow_ticks;  // It is no secret, and brings a spectator's camera along.
}

void run(Body& body, const Level& level, const PlayerInput& player, bool laden, Events& events) {
    const auto held = [&](Button button) { return player.input.held(button) ? 1.0F : 0.0F; };
    const Point way{held(Button::right) - held(Button::left),
                    held(Button::down) - held(Button::up)};
    if (way == Point{}) {
        body.stride = 0;
        return;
    }
    if (player.input.held(Button::dash) && body.winded == 0 && !laden) {
        body.winded = dash_period_ticks;
        sound(events, Sound::dash, player.slot);
    }
    float speed = classes[body.kind].speed * (body.has(Gear::boots) ? 1.15F : 1);
    if (laden) speed *= 0.9F;
    if (body.winded > dash_period_ticks - dash_ticks) speed *= 3;
    const Point by = way * (speed * tick_seconds / way.length());
    body.at = move_and_slide(Circle{body.at, foot_radius}, by, level.solid).centre;
    ++body.stride;
}

// A shot passes through soldiers and ends at a wall, so its client knows the whole tracer.
void aim_and_fire(Body& body, const Level& level, const PlayerInput& player, Events& events) {
    const auto& axes = player.input.axes;
    const Point aim =
        Point{static_cast<float>(axes[aim_x]), static_cast<float>(axes[aim_y])} - body.at;
    if (const float length = aim.length(); length >= 1) body.facing = aim * (1 / length);
    if (!player.input.held(Button::fire) || body.reload > 0) return;

    const Class& kind = classes[body.kind];
    const auto wall = cast({body.at, body.facing, kind.range}, level.opaque);
    body.shot_from = body.at;
    body.shot_to = body.at + (body.facing * (wall ? wall->distance : kind.range));
    body.tracer = tracer_ticks;
    body.reload = kind.reload_ticks;
    body.shield = 0;
    sound(events, Sound::shot, player.slot, body.kind);
}

void act(World& world, const Level& level, const PlayerInput& player, Events& events) {
    Soldier& soldier = world.soldiers[player.slot];
    Body& body = soldier.body;
    for (std::uint8_t* ticks :
         {&body.shield, &body.reload, &body.winded, &body.tracer, &soldier.sore}) {
        count_down(*ticks);
    }
    if (count_down(body.down)) respawn(world, level, player.slot);
    if (body.down > 0) return;
    if (soldier.sore == 0 && world.round.ticks % 4 == 0) count_down(soldier.wounds);
    run(body, level, player, world.round.flags[other(body.side)].carrier == player.slot, events);
    aim_and_fire(body, level, player, events);
}

// Against where its player saw the others, not where they have got to since.
void judge_shot(World& world, const PlayerInput& player, Events& events) {
    Soldier& shooter = world.soldiers[player.slot];
    Body& body = shooter.body;
    if (body.tracer != tracer_ticks) return;
    const Ray ray{body.shot_from, body.facing, (body.shot_to - body.shot_from).length()};
    const int damage = classes[body.kind].damage * (body.has(Gear::ammo) ? 13 : 10) / 10;
    for (Slot slot = 0; slot < world.soldiers.size(); ++slot) {
        Soldier& victim = world.soldiers[slot];
        if (!victim.standing() || victim.body.side == body.side || victim.body.shield > 0) continue;
        if (!cast(ray, Circle{victim.trail.at(player.input.axes[seen]), hit_radius})) continue;
        victim.wounds = static_cast<std::uint16_t>(victim.wounds + damage);
        victim.sore = heal_delay_ticks;
        victim.spotted = shooter.spotted = afterglow_ticks;
        const bool falls = victim.wounds >= victim.body.health();
        sound(events, falls ? Sound::fall : Sound::hit, slot);
        if (!falls) continue;
        events.say(fmt::format("{} shot {}", shooter.name, victim.name), {},
                   side_colours[body.side]);
        knock_down(world, slot);
        ++victim.deaths;
        ++shooter.kills;
        reward(victim.body, 0, 1);
        reward(body, 1, 2);
    }
}

void touch_flags(World& world, const Level& level, Slot slot, Events& events) {
    Soldier& soldier = world.soldiers[slot];
    if (!soldier.standing()) return;
    Body& body = soldier.body;
    Flag& ours = world.round.flags[body.side];
    Flag& theirs = world.round.flags[other(body.side)];
    const auto announce = [&](Sound cue, std::string_view deed, Side flag) {
        sound(events, cue);
        events.say(fmt::format("{} {} the {} flag", soldier.name, deed, side_names[flag]), {},
                   side_colours[body.side]);
    };
    if (ours.lying > 0 && within(body.at, ours.at, flag_reach)) {
        ours = {level.home(body.side)};
        reward(body, 1, 1);
        announce(Sound::returned, "returned", body.side);
    }
    if (theirs.carrier == no_slot && within(body.at, theirs.at, flag_reach)) {
        theirs = {.at = body.at, .carrier = slot};
        body.shield = 0;
        announce(Sound::taken, "took", other(body.side));
    }
    if (theirs.carrier != slot) return;
    theirs.at = body.at;
    soldier.spotted = afterglow_ticks;  // Everybody sees the flags, and so who has them.
    if (ours.home() && within(body.at, ours.at, flag_reach)) {
        theirs = {level.home(other(body.side))};
        ++world.round.captures[body.side];
        reward(body, 5, 5);
        announce(Sound::capture, "captured", other(body.side));
    }
}

void return_lost_flags(Round& round, const Level& level, Events& events) {
    for (Side side = 0; side < 2; ++side) {
        if (!count_down(round.flags[side].lying)) continue;
        round.flags[side] = {level.home(side)};
        sound(events, Sound::returned);
        events.say(fmt::format("The {} flag is home again", side_names[side]));
    }
}

// Done once here, so that visible() has only to look it up.
void look_around(World& world, const Level& level) {
    for (Soldier& soldier : world.soldiers) {
        if (!soldier.standing()) continue;
        soldier.trail.push(soldier.body.at);
        count_down(soldier.spotted);
        if (soldier.spotted > afterglow_ticks / 2) continue;
        const auto sees_it = [&](const Soldier& enemy) {
            return enemy.body.side != soldier.body.side && enemy.standing() &&
                   within(enemy.body.at, soldier.body.at, sight_px) &&
                   line_of_sight(enemy.body.at, soldier.body.at, level.opaque);
        };
        if (std::ranges::any_of(world.soldiers, sees_it)) soldier.spotted = afterglow_ticks;
    }
}

void end_round_if_due(World& world, Events& events) {
    const auto [red, blue] = world.round.captures;
    const auto seconds = static_cast<std::int32_t>(++world.round.ticks / ticks_per_second);
    if (std::max(red, blue) < world.settings.captures && seconds < world.settings.minutes * 60)
        return;

    const Side winner = blue > red ? 1 : 0;
    world.round.results = 8 * ticks_per_second;
    events.round_over = true;
    events.verdict = red == blue ? fmt::format("A draw, {} to {}.", red, blue)
                                 : fmt::format("{} wins {} to {}.", side_names[winner],
                                               std::max(red, blue), std::min(red, blue));
    for (Slot slot = 0; slot < world.soldiers.size(); ++slot) {
        Body& body = world.soldiers[slot].body;
        body.tracer = body.shield = 0;
        if (!world.soldiers[slot].present) continue;
        events.results.push_back({slot, body.score, red != blue && body.side == winner});
    }
    std::ranges::sort(events.results, {}, [](const PlayerResult& result) {
        return std::tuple{!result.finished, -result.score, result.slot};
    });
}

void begin_round(World& world, const Level& level) {
    world.round = Game::start(level, 0).round;
    for (Slot slot = 0; slot < world.soldiers.size(); ++slot) {
        Soldier& soldier = world.soldiers[slot];
        if (!soldier.present) continue;
        const Body was = std::exchange(soldier.body, {});
        soldier.body.side = was.side;
        soldier.body.kind = was.kind;
        soldier.body.life = was.life;
        soldier.kills = soldier.deaths = 0;
        soldier.switched = false;
        respawn(world, level, slot);
    }
}

}  // namespace

int headcount(const World& world, Side side, bool with_bots) {
    return static_cast<int>(std::ranges::count_if(world.soldiers, [&](const Soldier& soldier) {
        return soldier.present && soldier.body.side == side && (with_bots || !soldier.bot);
    }));
}

void knock_down(World& world, Slot slot) {
    Body& body = world.soldiers[slot].body;
    body.down = 4 * ticks_per_second;
    body.gear = body.shield = 0;
    Flag& flag = world.round.flags[other(body.side)];
    if (flag.carrier == slot) flag = {.at = body.at, .lying = 15 * ticks_per_second};
}

World Game::start(const Level& level, std::uint32_t /*seed*/) {
    return {.round = {.flags = {Flag{level.home(0)}, Flag{level.home(1)}}}};
}

void Game::join(World& world, const Level& level, Slot slot, const Joiner& joiner) {
    if (slot >= world.soldiers.size()) world.soldiers.resize(slot + 1U);
    const auto strength = [&](Side side) {
        return std::pair{headcount(world, side, joiner.bot), headcount(world, side)};
    };
    Soldier recruit{.present = true, .bot = joiner.bot, .name = joiner.name};
    recruit.body.side = strength(1) < strength(0) ? 1 : 0;
    recruit.body.life = world.soldiers[slot].body.life;
    world.soldiers[slot] = std::move(recruit);
    respawn(world, level, slot);
}

void Game::step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                Events& events) {
    const auto for_each_player = [&](auto deed) {
        for (const PlayerInput& player : inputs) {
            if (viewpoint(world, level, player.slot) != public_viewpoint) deed(player);
        }
    };
    for_each_player([&](const PlayerInput& player) {
        if (player.presence != Presence::leaving) return;
        knock_down(world, player.slot);
        world.soldiers[player.slot].present = false;
    });
    if (world.round.results > 0) {
        if (count_down(world.round.results)) begin_round(world, level);
        return;
    }
    // All fire before any falls, so that no slot wins a duel by coming first.
    for_each_player([&](const PlayerInput& player) { act(world, level, player, events); });
    for_each_player([&](const PlayerInput& player) { judge_shot(world, player, events); });
    for_each_player(
        [&](const PlayerInput& player) { touch_flags(world, level, player.slot, events); });
    return_lost_flags(world.round, level, events);
    look_around(world, level);
    end_round_if_due(world, events);
}

}  // namespace tickline::ctf
