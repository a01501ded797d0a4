// What leaves the server: the scene, who may see which part of it, and a player's exact view.

#include "games/ctf/game.hpp"

namespace tickline::ctf {
namespace {

enum Layer : std::uint8_t { ground = 1, figures, effects, flags };

constexpr std::uint16_t index_of(Sprite sprite, int variant = 0) {
    return static_cast<std::uint16_t>(static_cast<int>(sprite) + variant);
}

float degrees_of(Point way) {
    return to_degrees(arc_tangent(way.y, way.x));
}

void pose_soldier(const Soldier& soldier, Slot slot, Scene& scene) {
    const Body& body = soldier.body;
    const bool up = body.down == 0;
    Entity& root = scene.entities.emplace_back(
        Entity{.id = id_of(slot),
               .owner = slot,
               .sprite = up ? index_of(Sprite::soldier, body.kind) : index_of(Sprite::fallen),
               .frame = static_cast<std::uint8_t>(!up               ? 0
                                                  : body.tracer > 1 ? 4
                                                                    : body.stride / 8 % 4),
               .layer = up ? figures : ground,
               .generation = body.life,
               .tint = side_colours[body.side],
               .position = body.at,
               .rotation = degrees_of(body.facing)});
    root.set(Entity::hurt, body.shield > 0);
    root.set(Entity::blink, body.shield % 16 >= 12);

    // These two have no owner: they come from snapshots, and ride on the predicted figure.
    const auto attach = [&](Part part, Sprite sprite, int frame, Layer layer, Colour tint) {
        scene.entities.push_back({.id = id_of(slot, part),
                                  .parent = id_of(slot),
                                  .sprite = index_of(sprite),
                                  .frame = static_cast<std::uint8_t>(frame),
                                  .layer = layer,
                                  .tint = tint});
    };
    const int twelfths_lost = std::min(11, soldier.wounds * 12 / body.health());
    if (up) attach(health_ring, Sprite::health, twelfths_lost, ground, side_colours[body.side]);
    if (const int since_hit = heal_delay_ticks - soldier.sore; since_hit < 12) {
        attach(spark, Sprite::spark, since_hit / 3, effects, white);
    }

    if (body.tracer == 0) return;
    const Point line = body.shot_to - body.shot_from;
    scene.entities.push_back({.id = id_of(slot, tracer),
                              .owner = slot,
                              .sprite = index_of(Sprite::tracer),
                              .layer = ground,
                              .flags = Entity::shown | Entity::stretched,
                              .tint = body.side == 0 ? 0xFFD9A0D0 : 0xC8F0FFD0,
                              .position = body.shot_from + (line * 0.5F),
                              .rotation = degrees_of(line),
                              .scale = line.length()});
}

Point camera_on(Point at, const Level& level) {
    const Point corner = at - (view_size * 0.5F);
    const Point last = level.map.bounds().bottom_right() - view_size;
    return {std::max(0.0F, std::min(corner.x, last.x)), std::max(0.0F, std::min(corner.y, last.y))};
}

}  // namespace

void Game::pose(const World& world, const Level& level, Scene& scene) {
    for (Side side = 0; side < 2; ++side) {
        const Flag& flag = world.round.flags[side];
        scene.entities.push_back({.id = side,
                                  .owner = flag.carrier,
                                  .sprite = index_of(Sprite::flag),
                                  .layer = flags,
                                  .generation = flag.home() ? std::uint8_t{0} : std::uint8_t{1},
                                  .tint = side_colours[side],
                                  .position = flag.at,
                                  .rotation = flag.lying > 0 ? 50.0F : 0.0F});
    }
    for (Slot slot = 0; slot < world.soldiers.size(); ++slot) {
        const Body& body = world.soldiers[slot].body;
        if (!world.soldiers[slot].present) continue;
        pose_soldier(world.soldiers[slot], slot, scene);
        const Point camera = camera_on(body.at, level);
        scene.players.push_back({.slot = slot,
                                 .entity = id_of(slot),
                                 .score = body.score,
                                 .camera = camera,
                                 .steady_camera = camera,
                                 .hud = {body.coins, dash_period_ticks - body.winded}});
    }
    if (world.round.results == 0) return;
    scene.phase = Phase::results;
    scene.seconds_left = static_cast<std::uint8_t>((world.round.results + 59) / 60);
}

// The public sees what both teams know: the flags, and every soldier whom the enemy has spotted.
// So a spectator misses no fight, and has nothing to pass on.
bool Game::visible(const World& world, const Level& /*level*/, Viewpoint viewpoint,
                   const Entity& entity) {
    if (entity.id < id_of(0)) return true;
    const Soldier& soldier = world.soldiers[(entity.id / part_count) - 1U];
    return soldier.spotted > 0 || soldier.body.side == viewpoint;
}

void Game::save_view(const World& world, const Level& /*level*/, Slot slot, StateWriter& out) {
    Round round = world.round;
    for (Flag& flag : round.flags) {
        if (flag.carrier != no_slot && flag.carrier != slot) flag.at = {};  // Unforeseeable.
    }
    out(world.settings, round, slot < world.soldiers.size() ? world.soldiers[slot].body : Body{});
}

void Game::load_view(World& world, const Level& /*level*/, Slot slot, StateReader& in) {
    world.soldiers.resize(slot + 1U);
    world.soldiers[slot].present = true;
    in(world.settings, world.round, world.soldiers[slot].body);
}

bool Game::valid(const World& world, const Level& /*level*/) {
    const auto sane = [](Point point) { return within(point, {}, 20'000); };  // False for NaN.
    const auto sound_soldier = [&](const Soldier& soldier) {
        for (int ms = 0; soldier.present && ms <= Trail::max_ms; ms += 16) {
            if (!sane(soldier.trail.at(ms))) return false;
        }
        const Body& body = soldier.body;
        return body.side < 2 && body.kind < classes.size() && body.score >= 0 &&
               body.score <= max_score && body.tracer <= tracer_ticks &&
               soldier.sore <= heal_delay_ticks && sane(body.at) && sane(body.shot_from) &&
               sane(body.shot_to) && within(body.facing, {}, 2) && !within(body.facing, {}, 0.5F);
    };
    const auto sound_flag = [&](const Flag& flag) {
        return sane(flag.at) && (flag.carrier < max_players || flag.carrier == no_slot);
    };
    const auto [bots, captures, minutes] = world.settings;
    return bots >= 0 && bots <= seat_count && captures > 0 && minutes > 0 && minutes <= 60 &&
           world.soldiers.size() <= max_players &&
           std::ranges::all_of(world.round.flags, sound_flag) &&
           std::ranges::all_of(world.soldiers, sound_soldier);
}

}  // namespace tickline::ctf
