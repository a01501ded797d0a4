#include "tests/protocol/snapshot/crowd.hpp"

#include <algorithm>
#include <limits>

namespace tickline::test {

Crowd::Crowd(const CrowdSettings& settings)
    : settings(settings), random_((settings.seed + 1) * 2654435761U), players_(max_players) {
    for (Slot slot = 0; slot < max_players; ++slot) {
        const auto id = static_cast<EntityId>(slot * 3);
        players_[slot].entity = {.id = id, .owner = slot, .layer = 5, .tint = player_colour(slot)};
        players_[slot].entity.position = {between(0, 1920), 1000};
        players_[slot].view = {.slot = slot, .entity = id, .hud = {3, 3, 0, 0}};
    }
    cues.reserve(max_players);
}

void Crowd::step() {
    const Phase phase = scene.phase;
    scene.clear();
    cues.clear();
    scene.phase = settings.chaotic && one_in(50) ? static_cast<Phase>(random_.below(3)) : phase;
    if (scene.phase != Phase::playing) scene.seconds_left = random_.below(2) * 255;
    for (Slot slot = 0; slot < settings.players; ++slot) step_player(slot);
    shots_.resize(settings.shots);
    for (std::size_t index = 0; index < shots_.size(); ++index) step_shot(index);
}

void Crowd::step_player(Slot slot) {
    Body& body = players_[slot];
    if (settings.chaotic && slot > 0 && one_in(60)) body.present = !body.present;
    if (!body.present) return;
    Entity& entity = body.entity;
    if (one_in(40)) body.push = one_in(2) ? 0.1F : -0.1F;
    body.velocity = {std::clamp(body.velocity.x + body.push, -4.0F, 4.0F), body.velocity.y + 0.22F};
    entity.position = {std::clamp(entity.position.x + body.velocity.x, 0.0F, 39600.0F),
                       std::min(entity.position.y + body.velocity.y, 1000.0F)};
    if (entity.position.y == 1000) body.velocity.y = 0;
    if (entity.position.y == 1000 && one_in(20)) {
        body.velocity.y = -5;
        cues.push_back({static_cast<std::uint8_t>(random_.below(4)), slot});
    }
    entity.rotation = body.velocity.x * 1.2F;
    entity.set(Entity::mirrored, body.push < 0);
    if (one_in(8)) entity.frame = random_.below(8);
    body.view.steady_camera = {entity.position.x - 200, 0};
    body.view.camera = {body.view.steady_camera.x + (body.velocity.x * 12), 0};
    if (one_in(300)) body.view.score += 100;
    if (settings.chaotic) disturb(body);

    scene.players.push_back(body.view);
    scene.entities.push_back(entity);
    for (std::uint8_t child = 1; child <= 2; ++child) {
        scene.entities.push_back({.id = static_cast<EntityId>(entity.id + child),
                                  .parent = entity.id,
                                  .owner = slot,
                                  .sprite = child,
                                  .flags = static_cast<std::uint8_t>(child % 2),
                                  .position = {-6, 2},
                                  .rotation = entity.rotation});
    }
}

void Crowd::step_shot(std::size_t index) {
    Body& body = shots_[index];
    Entity& entity = body.entity;
    if (--body.life < -2) {
        body.life = static_cast<int>(random_.below(240));
        body.velocity = {between(-6, 6), between(-3, 3)};
        entity = {.id = static_cast<EntityId>(first_shot + index),
                  .owner = static_cast<Slot>(index % max_players),
                  .sprite = 7,
                  .generation = static_cast<std::uint8_t>(entity.generation + 1),
                  .position = {between(0, 1920), between(0, 1080)}};
        body.push = settings.chaotic && one_in(3) ? 1 : 0;
    }
    if (body.life < 0) return;
    entity.position = {entity.position.x + body.velocity.x, entity.position.y + body.velocity.y};
    if (settings.chaotic) {
        entity.rotation += body.velocity.x * 9;
        if (index % 2 == 1) body.velocity.y *= 0.9F;
        disturb(body);
    }
    scene.entities.push_back(entity);
    // It clings to whatever root comes before it at the moment.
    if (body.push != 0 && scene.entities.size() >= 2) {
        const Entity& before = scene.entities[scene.entities.size() - 2];
        const EntityId root = before.parent == no_entity ? before.id : before.parent;
        if (entity.id - root < 16) scene.entities.back().parent = root;
    }
}

void Crowd::disturb(Body& body) {
    using Limits = std::numeric_limits<float>;
    const std::array wild{Limits::quiet_NaN(), Limits::infinity(), -1e30F, 39600.0F, -0.0F, 180.0F};
    const std::uint32_t bits = random_.next();
    const float value = wild[bits % wild.size()];
    Entity& entity = body.entity;
    switch (random_.below(400)) {
        case 0:
            entity.position.x = value;
            break;
        case 1:
            entity.position = {between(0, 900), between(0, 900)};
            break;
        case 2:
            entity.rotation = value;
            break;
        case 3:
            entity.scale = value;
            break;
        case 4:
            entity.tint = bits;
            break;
        case 5:
            entity.sprite = bits;
            break;
        case 6:
            entity.layer = bits;
            break;
        case 7:
            entity.flags = bits;
            break;
        case 8:
            entity.generation = bits;
            break;
        case 9:
            entity.owner = bits;
            break;
        case 10:
            entity.frame = bits;
            break;
        case 11:
            body.view.score = static_cast<std::int32_t>(bits);
            break;
        case 12:
            body.view.hud[bits % max_hud_values] = static_cast<std::int32_t>(bits);
            break;
        case 13:
            body.view.status = static_cast<PlayerStatus>(bits % 3);
            break;
        case 14:
            body.view.camera.y = value;
            break;
        case 15:
            cues.push_back({static_cast<std::uint8_t>(bits), no_slot});
            break;
        default:
            break;
    }
}

}  // namespace tickline::test
