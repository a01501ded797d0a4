#include "protocol/picture_codec.hpp"

#include "protocol/stage_codec.hpp"

namespace tickline {

std::unique_ptr<wire::StageT> unpacked_stage(const Stage& stage) {
    std::unique_ptr<wire::StageT> unpacked = to_wire(stage);
    for (std::size_t i = 0; i < stage.tile_layers.size(); ++i) {
        const auto cells = stage.tile_layers[i].grid.cells();
        unpacked->tile_layers[i]->cells.assign(cells.begin(), cells.end());
        unpacked->tile_layers[i]->packed.clear();
    }
    return unpacked;
}

wire::FullSnapshotT whole_snapshot(const Scene& scene, const PlayerView& view) {
    wire::FullSnapshotT picture;
    for (const Entity& it : scene.entities) {
        picture.entities.emplace_back(it.id, it.parent, it.owner, it.sprite, it.frame, it.layer,
                                      it.flags, it.generation, it.tint, it.position.x,
                                      it.position.y, it.rotation, it.scale);
    }
    for (const PlayerView& player : scene.players) {
        picture.players.emplace_back(player.slot, player.entity, player.score,
                                     static_cast<wire::PlayerStatus>(player.status));
    }
    picture.phase = static_cast<wire::Phase>(scene.phase);
    picture.seconds_left = scene.seconds_left;
    picture.watched = view.slot;
    picture.view = std::make_unique<wire::View>(view.camera.x, view.camera.y, view.steady_camera.x,
                                                view.steady_camera.y, view.hud[0], view.hud[1],
                                                view.hud[2], view.hud[3]);
    return picture;
}

}  // namespace tickline
