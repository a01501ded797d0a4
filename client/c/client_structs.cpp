#include "client/c/client_structs.hpp"

#include <algorithm>

namespace tickline {
namespace {

static_assert(same(AxisSource::seen, TICKLINE_SEEN) &&
              same(Tile::horizontal, TICKLINE_FLIP_HORIZONTAL) &&
              same(HudStyle::bar, TICKLINE_HUD_BAR) &&
              same(Phase::results, TICKLINE_PHASE_RESULTS) &&
              same(PlayerStatus::finished, TICKLINE_PLAYER_FINISHED) &&
              same(ClientState::closed, TICKLINE_CLOSED) && same(Entity::shown, TICKLINE_SHOWN) &&
              same(Entity::mirrored, TICKLINE_MIRRORED) && same(Entity::hurt, TICKLINE_HURT) &&
              same(Entity::blink, TICKLINE_BLINK) && same(Entity::stretched, TICKLINE_STRETCHED));

float in_milliseconds(Duration duration) {
    return std::chrono::duration<float, std::milli>{duration}.count();
}

tickline_asset mirrored(const AssetName& asset) {
    return {asset.name.c_str(), asset.fallback.c_str()};
}

const char* mirrored(const std::string& text) {
    return text.c_str();
}

tickline_axis mirrored(const Axis& axis) {
    return {axis.name.c_str(), static_cast<std::int32_t>(axis.source), axis.min, axis.max};
}

tickline_prop mirrored(const Prop& prop) {
    return {prop.sprite,     prop.frame, prop.layer, prop.position.x,
            prop.position.y, prop.width, prop.height};
}

tickline_backdrop mirrored(const Backdrop& backdrop) {
    return {backdrop.sprite, backdrop.layer, backdrop.parallax, backdrop.drift};
}

tickline_tile mirrored(const Tile& tile) {
    return {tile.sprite,   tile.x,        tile.y,     tile.width,  tile.height,
            tile.offset_x, tile.offset_y, tile.flips, tile.frames, tile.ms};
}

tickline_tile_layer mirrored(const TileLayer& layer) {
    return {.cells = layer.grid.cells().data(),
            .columns = static_cast<std::uint32_t>(layer.grid.columns()),
            .rows = static_cast<std::uint32_t>(layer.grid.rows()),
            .layer = layer.layer,
            .tile_width = layer.tile_width,
            .tile_height = layer.tile_height,
            .tint = layer.tint,
            .x = layer.position.x,
            .y = layer.position.y,
            .parallax_x = layer.parallax.x,
            .parallax_y = layer.parallax.y};
}

tickline_hud_field mirrored(const HudField& field) {
    return {field.name.c_str(), static_cast<std::int32_t>(field.style), field.sprite, field.max, 0};
}

tickline_entity mirrored(const Entity& entity, const Scene& scene) {
    std::uint32_t flags = entity.flags & ~std::uint32_t{Entity::shared};
    if (const Entity* parent = scene.entity(entity.parent)) {
        flags |= parent->flags & std::uint32_t{Entity::hurt | Entity::blink};
        if (!parent->has(Entity::shown)) flags &= ~std::uint32_t{Entity::shown};
    }
    const Placement at = place(entity, scene);
    return {.id = entity.id,
            .generation = entity.generation,
            .parent = or_none(entity.parent),
            .owner = or_none(entity.owner),
            .sprite = entity.sprite,
            .frame = entity.frame,
            .layer = entity.layer,
            .flags = flags,
            .tint = entity.tint,
            .x = at.position.x,
            .y = at.position.y,
            .rotation = at.rotation,
            .scale = at.scale};
}

void mirror_list(const auto& from, auto& to) {
    to.clear();
    for (const auto& item : from) to.push_back(mirrored(item));
}

const RosterEntry* entry_of(Slot slot, const std::vector<RosterEntry>& roster) {
    const auto found = std::ranges::lower_bound(roster, slot, {}, &RosterEntry::slot);
    return found != roster.end() && found->slot == slot ? &*found : nullptr;
}

// Each welcome empties the roster until the server has sent it again. Nobody has left then.
bool awaits_roster(const Client& client) {
    return client.roster().empty() &&
           (client.latest_tick() < 0 || !client.latest_scene().players.empty());
}

}  // namespace

void ClientStructs::refresh(Client& client, Time now) {
    events.clear();
    entities.clear();
    players.clear();
    frame.reset();
    if (const ClientRoom* current = client.session(); current && current->serial != serial_) {
        copy_session(*current);
    }
    if (!awaits_roster(client)) follow_roster(client.roster());
    room.refresh(client.room_state());
    if (client.latest_tick() >= 0) tick_ = client.latest_tick();
    if (const Frame* drawn = client.frame(now)) copy_frame(*drawn);

    const ClientStats& counted = client.stats();
    stats = {.snapshots = counted.snapshots,
             .bytes_sent = counted.bytes_sent,
             .bytes_received = counted.bytes_received,
             .resumes = counted.resumes,
             .round_trip_ms = in_milliseconds(counted.round_trip),
             .interpolation_delay_ms = in_milliseconds(counted.interpolation_delay),
             .loss = counted.loss,
             .corrections = counted.corrections};
}

void ClientStructs::copy_session(const ClientRoom& from) {
    const Stage& stage = from.stage;
    serial_ = from.serial;
    music_ = mirrored(stage.music);
    session = {.room = from.room.c_str(),
               .name = from.name.c_str(),
               .game = from.game.c_str(),
               .level = from.level.c_str(),
               .title = stage.title.c_str(),
               .music = &music_,
               .music_volume = stage.music_volume,
               .rules_version = from.rules_version,
               .slot = or_none(from.slot),
               .view_width = stage.view_width,
               .view_height = stage.view_height,
               .background = stage.background,
               .blend_ticks = stage.blend_ticks,
               .predicting = from.predicting ? 1U : 0U,
               .why_unpredicted = from.why_unpredicted.c_str(),
               .description = stage.description.c_str(),
               .help = stage.help.c_str()};
    mirror_list(from.input.buttons, buttons);
    mirror_list(from.input.axes, axes);
    mirror_list(stage.sprites, sprites);
    mirror_list(stage.sounds, sounds);
    mirror_list(stage.props, props);
    mirror_list(stage.backdrops, backdrops);
    mirror_list(stage.hud, hud);
    mirror_list(stage.tile_layers, tile_layers);
    tiles.clear();
    for (const TileLayer& layer : stage.tile_layers) mirror_list(layer.tiles, tiles.emplace_back());
    events.push_back({"", TICKLINE_EVENT_SESSION, session->slot, 0});
}

void ClientStructs::follow_roster(const std::vector<RosterEntry>& roster) {
    former_roster_.swap(roster_);
    roster_ = roster;
    members.clear();
    for (const RosterEntry& entry : roster_) members.push_back(member_of(entry));
    const auto report = [&](const auto& among, const auto& missing_from, std::int32_t kind) {
        for (const RosterEntry& entry : among) {
            const RosterEntry* other = entry_of(entry.slot, missing_from);
            if (other != nullptr && other->name == entry.name) continue;
            events.push_back({entry.name.c_str(), kind, entry.slot, 0});
        }
    };
    report(former_roster_, roster_, TICKLINE_EVENT_LEFT);
    report(roster_, former_roster_, TICKLINE_EVENT_JOINED);
}

// Whatever index the server sends, those handed on are good for the accessors.
void ClientStructs::copy_frame(const Frame& from) {
    const PlayerView& view = from.view;
    frame = {.tick = tick_,
             .phase = static_cast<std::int32_t>(from.scene.phase),
             .seconds_left = from.scene.seconds_left,
             .viewed_slot = or_none(view.slot),
             .camera_x = view.camera.x,
             .camera_y = view.camera.y,
             .steady_camera_x = view.steady_camera.x,
             .steady_camera_y = view.steady_camera.y,
             .drawn_tick = from.tick,
             .own_tick = from.own_tick,
             .starts_in = from.starts_in};
    for (std::size_t i = 0; i < hud.size(); ++i) hud[i].value = view.hud.at(i);

    for (const Entity& entity : from.scene.entities) {
        if (entity.sprite < sprites.size()) entities.push_back(mirrored(entity, from.scene));
    }
    std::ranges::sort(entities, {}, [](const tickline_entity& entity) {
        return std::pair{entity.layer, entity.id};
    });
    copy_players(from.scene);
    for (const Cue& cue : from.cues) {
        if (cue.sound >= sounds.size()) continue;
        events.push_back(
            {sounds[cue.sound].name, TICKLINE_EVENT_SOUND, or_none(cue.player), cue.sound});
    }
}

void ClientStructs::copy_players(const Scene& scene) {
    for (const PlayerView& player : scene.players) {
        const auto found = std::ranges::find(members, player.slot, &tickline_member::slot);
        const tickline_member* member = found != members.end() ? &*found : nullptr;
        const auto body = std::ranges::find(entities, player.entity, &tickline_entity::id);
        players.push_back(
            {.name = member != nullptr ? member->name : "",
             .entity = body != entities.end() ? &*body : nullptr,
             .slot = player.slot,
             .status = static_cast<std::int32_t>(player.status),
             .score = player.score,
             .colour = member != nullptr ? member->colour : player_colour(player.slot),
             .connected = member != nullptr ? member->connected : 0,
             .member = member});
    }
}

}  // namespace tickline
