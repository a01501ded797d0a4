#include "sim/visibility.hpp"

#include <algorithm>

namespace tickline {

void conceal(const Simulation& world, Viewer viewer, const Scene& whole, Scene& shown) {
    shown.phase = whole.phase;
    shown.seconds_left = whole.seconds_left;
    shown.entities = whole.entities;
    world.hide(viewer.viewpoint, shown.entities);
    if (viewer.spectator) world.hide(public_viewpoint, shown.entities);

    shown.players.resize(whole.players.size(), {.slot = no_slot});
    for (std::size_t i = 0; i < whole.players.size(); ++i) {
        PlayerView player = whole.players[i];
        const PlayerView& before = shown.players[i];
        if (shown.entity(player.entity) == nullptr) player.entity = no_entity;
        if (viewer.spectator) {
            const Point last = before.slot == player.slot ? before.camera : Point{};
            player.camera = player.entity != no_entity ? player.steady_camera : last;
            player.steady_camera = player.camera;
            player.hud = {};
        } else if (player.entity == no_entity && world.viewpoint(player.slot) != viewer.viewpoint) {
            player.camera = player.steady_camera = {};  // A bot would read them.
            player.hud = {};
        }
        shown.players[i] = player;
    }
}

bool is_audible(const Cue& cue, const Simulation& world, Viewer viewer, const Scene& shown) {
    if (cue.player == no_slot) return true;
    const PlayerView* player = shown.player(cue.player);
    if (player == nullptr) return false;
    return player->entity != no_entity ||
           (!viewer.spectator && world.viewpoint(cue.player) == viewer.viewpoint);
}

bool gives_away(Bytes view, const Simulation& world, Slot slot) {
    const std::unique_ptr<Simulation> copy = world.level().start(0);
    if (!copy->load_view(slot, view)) return false;
    Scene known;
    Scene whole;
    Scene shown;
    copy->pose(known);
    world.pose(whole);
    conceal(world, {world.viewpoint(slot)}, whole, shown);
    // What the view leaves out is posed where a fresh world has it, which tells nothing.
    Scene fresh;
    world.level().start(0)->pose(fresh);
    return std::ranges::any_of(known.entities, [&](const Entity& entity) {
        const Entity* real = whole.entity(entity.id);
        const Entity* guessed = fresh.entity(entity.id);
        return real != nullptr && shown.entity(entity.id) == nullptr &&
               real->position == entity.position &&
               (guessed == nullptr || guessed->position != entity.position);
    });
}

}  // namespace tickline
