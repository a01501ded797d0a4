// From a world to its scene. Snapshots pay for each field that changes, so what can stand still
// does: a client loops the frames of coins and flames by itself.

#include <cmath>

#include "games/platformer/rules.hpp"

namespace tickline::platformer {
namespace {

constexpr Colour strained_tint = 0xFFC8B4FF;  // Of a surface that is about to give way.
constexpr EntityId ids_per_player = 3;

Entity picture(Sprite sprite, std::uint8_t layer, Point centre) {
    return {.sprite = static_cast<std::uint16_t>(sprite), .layer = layer, .position = centre};
}

// Gives out ids in order. Something that is gone leaves its id unused, so all others keep theirs.
class ThingPoser {
public:
    ThingPoser(Scene& scene, std::uint8_t generation) : scene_(scene), generation_(generation) {}

    Entity& add(Sprite sprite, std::uint8_t layer, Point centre) {
        Entity& entity = scene_.entities.emplace_back(picture(sprite, layer, centre));
        entity.id = next_id_++;
        entity.generation = generation_;
        entity.set(Entity::shared, true);
        return entity;
    }
    void skip(int count = 1) { next_id_ = static_cast<EntityId>(next_id_ + count); }
    [[nodiscard]] EntityId next_id() const { return next_id_; }

private:
    Scene& scene_;
    std::uint8_t generation_;
    EntityId next_id_ = 0;
};

std::uint8_t piece_frame(int piece, int pieces) {
    if (pieces == 1) return 3;
    if (piece == 0) return 0;
    return piece + 1 < pieces ? 1 : 2;
}

// The later pieces are children of the first, so only one position travels.
void pose_platform(ThingPoser& poser, const Platform& platform, const PlatformPlan& plan) {
    if (plan.mode == PlatformPlan::Mode::fixed) return;
    if (platform.away_ticks > 0) {
        poser.skip(plan.home.cells);
        return;
    }
    const Sprite sprite =
        plan.mode == PlatformPlan::Mode::rail ? Sprite::rail_platform : Sprite::crumble_platform;
    const EntityId first = poser.next_id();
    for (int i = 0; i < plan.home.cells; ++i) {
        const Point centre =
            i == 0 ? Point{platform.corner.x + 8, platform.corner.y + 8} : Point{real(cell * i), 0};
        Entity& piece = poser.add(sprite, layer::surface, centre);
        if (i > 0) piece.parent = first;
        piece.frame = piece_frame(i, plan.home.cells);
        if (platform.stood_seconds > 0) piece.tint = strained_tint;
    }
}

void pose_bridge(ThingPoser& poser, const Things& things, const BridgePlan& bridge) {
    for (int i = 0; i < bridge.deck.cells; ++i) {
        const Brick& brick = things.bricks[bridge.first_brick + static_cast<std::size_t>(i)];
        if (brick.away_ticks > 0) {
            poser.skip();
            continue;
        }
        const Point centre{bridge.deck.x + real(cell * i) + 8, bridge.deck.y + brick.drop() + 8};
        poser.add(Sprite::brick, layer::surface, centre).tint =
            brick.touched_ticks > 0 ? strained_tint : white;
    }
}

void pose_enemy(ThingPoser& poser, const Enemy& enemy, Species species) {
    float y = (floor_top - 24) + enemy.rise;
    if (species >= Species::bird) y = enemy.rise + (species >= Species::fish ? 24.0F : 7.0F);
    const auto sprite =
        static_cast<Sprite>(static_cast<int>(Sprite::spider) + static_cast<int>(species));
    Entity& entity = poser.add(sprite, species >= Species::fish ? layer::leaper : layer::danger,
                               {enemy.x + (width_of(species) / 2), y});
    entity.frame = enemy.animation.step;
    entity.set(Entity::mirrored, enemy.vx < 0);
}

void pose_flame(ThingPoser& poser, const Flame& flame, const FlamePlan& plan) {
    if (flame.state == Flame::State::waiting) {
        poser.skip();
        return;
    }
    // The timer runs while it turns over, and stands before and after.
    poser.add(plan.sprite, layer::leaper, {plan.x + 24, flame.y + 24}).rotation =
        180 * std::min(flame.timer / Flame::flip_seconds, 1.0F);
}

void pose_hazards(ThingPoser& poser, const Things& things, const Level& level) {
    for (const SpikeBlock& block : things.spike_blocks) {
        if (block.away_ticks > 0) {
            poser.skip();
            continue;
        }
        const Point centre{block.corner.x + 12, block.corner.y + 12};
        poser.add(Sprite::spike_block, layer::danger, centre).rotation = block.degrees;
    }
    for (std::size_t i = 0; i < level.axes.size(); ++i) {
        poser.add(Sprite::axe, layer::danger, level.axes[i].pivot).rotation =
            things.axes[i].degrees;
    }
    for (std::size_t i = 0; i < level.saws.size(); ++i) {
        const Point centre{things.saws[i].x + 16, level.saws[i].start.y + 16};
        poser.add(Sprite::saw, layer::danger, centre).rotation = things.saws[i].degrees;
    }
    for (std::size_t i = 0; i < level.flames.size(); ++i) {
        pose_flame(poser, things.flames[i], level.flames[i]);
    }
}

void pose_pickups(ThingPoser& poser, const Things& things, const Level& level) {
    for (std::size_t i = 0; i < level.pickups.size(); ++i) {
        const PickupPlan& plan = level.pickups[i];
        if (things.pickup_away_ticks[i] > 0) {
            poser.skip();
        } else {
            poser.add(plan.sprite, layer::pickup, {plan.corner.x + 8, plan.corner.y + 8});
        }
    }
    poser.add(Sprite::exit, layer::pickup, {level.exit.x + 12, level.exit.y + 12});
}

// Pads and checkpoints show what any player has done, which only a lone player's view can tell.
void pose_markers(ThingPoser& poser, const World& world, const Level& level) {
    std::array<std::uint8_t, 3 * max_per_list> spring_ticks{};
    std::size_t reached = 0;
    for (const Player& player : world.players) {
        reached = std::max<std::size_t>(reached, player.checkpoints_reached);
        const Body& body = player.body;
        if (body.pad == no_index) continue;
        spring_ticks[body.pad] = std::max(spring_ticks[body.pad], body.pad_ticks_left);
    }
    const auto add = [&](Sprite sprite, Point centre, std::uint8_t frame) {
        Entity& entity = poser.add(sprite, layer::surface, centre);
        entity.frame = frame;
        entity.set(Entity::shared, !world.has_company());
    };
    for (std::size_t i = 0; i < level.pads.size(); ++i) {
        const std::uint8_t springing = spring_ticks[i] > pad_spring_ticks / 2 ? 1 : 0;
        add(level.pads[i].sprite, {level.pads[i].x + 24, floor_top - 24},
            spring_ticks[i] > 0 ? springing : 2);
    }
    for (std::size_t i = 0; i < level.checkpoints.size(); ++i) {
        const Point place = level.checkpoints[i];
        add(Sprite::checkpoint, {place.x + 24, place.y - 16}, i < reached ? 1 : 0);
    }
}

Entity player_entity(const Player& player, const Level& level, EntityId id, bool in_play) {
    const Body& body = player.body;
    Entity entity = picture(Sprite::player, layer::player, {body.centre(), body.y + 24});
    entity.id = id;
    entity.owner = player.slot;
    entity.generation = player.generation;
    entity.tint = player_colour(player.slot);
    entity.frame = sheet_frame(body);
    entity.set(Entity::shown, player.status != PlayerStatus::out);
    entity.set(Entity::mirrored, body.facing_left);
    if (!in_play) return entity;  // Its timers stand still, and would leave it in mid-blink.

    const float rotation =
        rotation_from_velocity({body.vx, body.vy}, level.physics.run_max_speed, level.looks.pose);
    if (std::isfinite(rotation)) entity.rotation = rotation;  // The divisor may be next to nothing.
    entity.set(Entity::hurt, body.hurt_timer > 0);
    entity.set(Entity::blink, whole(body.hurt_timer * 1000) / 100 % 2 != 0);
    return entity;
}

void pose_player(Scene& scene, const Player& player, const Level& level, EntityId id) {
    const bool in_play = player.status == PlayerStatus::playing && scene.phase != Phase::results;
    const Entity parent = player_entity(player, level, id, in_play);

    Entity glow = picture(Sprite::glow, layer::behind_player, {});
    glow.id = id + 1;
    glow.tint = parent.tint;
    glow.frame = player.charge.effect_frame();
    glow.set(Entity::shown, in_play && player.charge.full());

    const float behind = player.body.facing_left ? 4 : -4;
    Entity scarf = picture(Sprite::scarf, layer::behind_player, {behind, 2});
    scarf.id = id + 2;
    scarf.tint = parent.tint;
    scarf.flags = parent.flags;
    scarf.frame = in_play && player.body.steering != 0 ? 1 : 0;

    Children children;
    children.add(glow);
    children.add(scarf);
    pose_with_children(scene, parent, children);

    const Tally& tally = player.tally;
    scene.players.push_back({.slot = player.slot,
                             .entity = id,
                             .status = player.status,
                             .score = tally.score,
                             .camera = {player.camera, 0},
                             .steady_camera = {player.steady_camera, 0},
                             .hud = {tally.hearts, std::max(tally.lives, 0), tally.score}});
}

}  // namespace

void Game::pose(const World& world, const Level& level, Scene& scene) {
    scene.phase = world.round.phase;
    scene.seconds_left = static_cast<std::uint8_t>((world.round.ticks_left + ticks_per_second - 1) /
                                                   ticks_per_second);
    const Things& things = world.things;
    ThingPoser poser{scene, things.generation};
    for (std::size_t i = 0; i < level.platforms.size(); ++i) {
        pose_platform(poser, things.platforms[i], level.platforms[i]);
    }
    for (const BridgePlan& bridge : level.bridges) pose_bridge(poser, things, bridge);
    for (std::size_t i = 0; i < level.enemies.size(); ++i) {
        pose_enemy(poser, things.enemies[i], level.enemies[i].species);
    }
    pose_hazards(poser, things, level);
    pose_pickups(poser, things, level);
    pose_markers(poser, world, level);
    for (const Player& player : world.players) {
        const auto id = static_cast<EntityId>(poser.next_id() + (ids_per_player * player.slot));
        pose_player(scene, player, level, id);
    }
}

}  // namespace tickline::platformer
