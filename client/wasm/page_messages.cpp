#include "client/wasm/page_messages.hpp"

#include "protocol/stage_codec.hpp"

namespace tickline {

ClientOptions options_from(const wire::Join& join) {
    ClientOptions options;
    options.room = view_of(join.room());
    options.name = view_of(join.name());
    options.level = view_of(join.level());
    options.password = view_of(join.password());
    options.token = view_of(join.token());
    options.data = view_of(join.data());
    options.intent = join.intent();
    options.settings = view_of(join.settings());
    options.gather = join.gather();
    options.spectate = join.role() == wire::Role::spectator;
    if (const auto* ticket = join.ticket()) options.ticket.assign(ticket->begin(), ticket->end());
    return options;
}

wire::WelcomeT welcome_for_page(const ClientRoom& room, Bytes ticket) {
    wire::WelcomeT welcome;
    welcome.room = room.room;
    welcome.slot = room.slot;
    welcome.ticket.assign(ticket.begin(), ticket.end());
    welcome.input = to_wire(room.input);
    welcome.stage = to_wire(room.stage);
    for (std::size_t i = 0; i < room.stage.tile_layers.size(); ++i) {
        const auto cells = room.stage.tile_layers[i].grid.cells();
        welcome.stage->tile_layers[i]->cells.assign(cells.begin(), cells.end());
        welcome.stage->tile_layers[i]->packed.clear();
    }
    return welcome;
}

wire::RosterT roster_for_page(const std::vector<RosterEntry>& roster) {
    wire::RosterT all;
    for (const RosterEntry& entry : roster) {
        wire::MemberT& member = *all.members.emplace_back(std::make_unique<wire::MemberT>());
        member.slot = entry.slot;
        member.name = entry.name;
        member.connected = entry.connected;
    }
    return all;
}

wire::FullSnapshotT frame_for_page(const Frame& frame) {
    wire::FullSnapshotT picture;
    for (const Entity& it : frame.scene.entities) {
        picture.entities.emplace_back(it.id, it.parent, it.owner, it.sprite, it.frame, it.layer,
                                      it.flags, it.generation, it.tint, it.position.x,
                                      it.position.y, it.rotation, it.scale);
    }
    for (const PlayerView& player : frame.scene.players) {
        picture.players.emplace_back(player.slot, player.entity, player.score,
                                     static_cast<wire::PlayerStatus>(player.status));
    }
    for (const Cue& cue : frame.cues) picture.cues.emplace_back(cue.player, cue.sound, 0);
    picture.phase = static_cast<wire::Phase>(frame.scene.phase);
    picture.seconds_left = frame.scene.seconds_left;

    const PlayerView& view = frame.view;
    picture.watched = view.slot;
    picture.view = std::make_unique<wire::View>(view.camera.x, view.camera.y, view.steady_camera.x,
                                                view.steady_camera.y, view.hud[0], view.hud[1],
                                                view.hud[2], view.hud[3]);
    return picture;
}

}  // namespace tickline
