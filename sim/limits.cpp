#include "sim/limits.hpp"

#include <algorithm>
#include <cmath>

namespace tickline {
namespace {

bool sane(auto... lengths) {
    constexpr float max_length = 1 << 20;
    return ((std::abs(lengths) <= max_length) && ...);
}

std::string_view flaw_in_layer(const TileLayer& layer, std::size_t sprites) {
    const std::int32_t narrow = std::min(layer.tile_width, layer.tile_height);
    if (narrow == 0 || std::max(layer.tile_width, layer.tile_height) > max_tile_side) {
        return "cells whose sides are not from 1 to 8192 pixels";
    }
    if (!sane(layer.position.x, layer.position.y, layer.parallax.x, layer.parallax.y,
              static_cast<float>(layer.grid.columns()) * static_cast<float>(layer.tile_width),
              static_cast<float>(layer.grid.rows()) * static_cast<float>(layer.tile_height))) {
        return "a tile layer beyond a million pixels";
    }
    if (layer.grid.highest() > layer.tiles.size()) return "a cell whose tile is not in its list";
    std::size_t left = layer.tiles.size();
    for (const Tile& tile : layer.tiles) {
        if (tile.sprite >= sprites) return "a tile whose sprite is not in its list";
        if (tile.frames == 0 || tile.frames > left--) return "a tile that lacks its frames";
        const std::int32_t reach = std::max(tile.width, tile.height) +
                                   std::max(std::abs(tile.offset_x), std::abs(tile.offset_y));
        if (reach > max_tile_overhang * narrow)
            return "a tile that reaches over more than 32 cells";
    }
    return "";
}

std::string_view flaw_in_tiles(const Stage& stage) {
    if (stage.tile_layers.size() > max_tile_layers) return "more than 64 tile layers";
    std::size_t tiles = 0;
    std::size_t bytes = 0;
    std::int64_t cells = 0;
    for (const TileLayer& layer : stage.tile_layers) {
        const std::string_view flaw = flaw_in_layer(layer, stage.sprites.size());
        if (!flaw.empty()) return flaw;
        tiles += layer.tiles.size();
        bytes += layer.grid.packed().size();
        cells += std::ssize(layer.grid.cells());
    }
    if (tiles > max_stage_tiles) return "more than 32768 different tiles in all layers";
    if (cells > max_tile_cells) return "more than 16,777,216 cells in all layers";
    return bytes > max_packed_tile_bytes ? "tile layers that pack into more than 3 MiB" : "";
}

}  // namespace

std::string_view flaw_in(const Stage& stage) {
    constexpr std::uint16_t max_view_side = 8192;
    const auto known = [&](const auto& item) { return item.sprite < stage.sprites.size(); };
    const auto sane_prop = [&](const Prop& prop) {
        return sane(prop.position.x, prop.position.y, prop.width, prop.height) && prop.width >= 0 &&
               prop.height >= 0;
    };
    const auto sane_backdrop = [&](const Backdrop& back) {
        return sane(back.parallax, back.drift);
    };
    const auto sane_field = [](const HudField& field) { return field.style <= HudStyle::bar; };
    using std::ranges::all_of;

    if (stage.sprites.size() > max_stage_sprites) return "more than 1024 sprites";
    if (stage.sounds.size() > max_stage_sounds) return "more than 256 sounds";
    if (stage.props.size() > max_stage_props) return "more than 8192 props";
    if (stage.backdrops.size() > max_stage_backdrops) return "more than 64 backdrops";
    if (stage.hud.size() > max_hud_values) return "more than max_hud_values HUD fields";
    if (std::min(stage.view_width, stage.view_height) == 0 ||
        std::max(stage.view_width, stage.view_height) > max_view_side) {
        return "a view whose sides are not from 1 to 8192 pixels";
    }
    if (!(stage.music_volume >= 0 && stage.music_volume <= 1)) {
        return "a music volume that is not from 0 to 1";
    }
    if (!all_of(stage.props, known) || !all_of(stage.backdrops, known) ||
        !all_of(stage.hud, known)) {
        return "a prop, backdrop or HUD field whose sprite is not in its list";
    }
    if (!all_of(stage.props, sane_prop) || !all_of(stage.backdrops, sane_backdrop)) {
        return "a prop or backdrop of negative size, or beyond a million pixels";
    }
    if (stage.description.size() > max_stage_description_bytes) {
        return "a description of more than 255 bytes";
    }
    const auto breaks = static_cast<std::size_t>(std::ranges::count(stage.help, '\n'));
    const std::size_t help_lines = breaks + (stage.help.ends_with('\n') ? 0 : 1);
    if (stage.help.size() > max_stage_help_bytes || help_lines > max_stage_help_lines) {
        return "a help of more than 12 lines or 1024 bytes";
    }
    return all_of(stage.hud, sane_field) ? flaw_in_tiles(stage) : "a HUD field of unknown style";
}

}  // namespace tickline
