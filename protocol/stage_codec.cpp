#include "protocol/stage_codec.hpp"

#include <algorithm>

#include "base/plain_text.hpp"
#include "sim/limits.hpp"

namespace tickline {
namespace {

constexpr std::size_t max_stage_text_bytes = 255;

std::unique_ptr<wire::AssetNameT> asset_to_wire(const AssetName& asset) {
    auto packed = std::make_unique<wire::AssetNameT>();
    packed->name = asset.name;
    packed->fallback = asset.fallback;
    return packed;
}

// Many tables may share one long string, so each is cut before it is copied.
std::string stage_text(const flatbuffers::String* text) {
    return printable(view_of(text).substr(0, max_stage_text_bytes));
}

AssetName asset_from_wire(const wire::AssetName* asset) {
    if (asset == nullptr) return {};
    return {stage_text(asset->name()), stage_text(asset->fallback())};
}

// Absent lists are empty. False if there are too many.
template <class List, class Item>
bool read_list(const List* list, std::size_t limit, std::vector<Item>& items, auto convert) {
    if (list == nullptr) return true;
    if (list->size() > limit) return false;
    for (const auto* item : *list) items.push_back(convert(item));
    return true;
}

std::string help_from_wire(const flatbuffers::String* text) {
    std::string help;
    for (std::string_view rest = view_of(text).substr(0, max_stage_help_bytes); !rest.empty();) {
        const std::size_t end = std::min(rest.find('\n'), rest.size());
        help += printable(rest.substr(0, end));
        help += rest.substr(end, 1);
        rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    return help;
}

std::unique_ptr<wire::TileLayerT> layer_to_wire(const TileLayer& layer) {
    auto packed = std::make_unique<wire::TileLayerT>();
    packed->layer = layer.layer;
    packed->tile_width = layer.tile_width;
    packed->tile_height = layer.tile_height;
    packed->x = layer.position.x;
    packed->y = layer.position.y;
    packed->parallax_x = layer.parallax.x;
    packed->parallax_y = layer.parallax.y;
    packed->tint = layer.tint;
    for (const Tile& tile : layer.tiles) {
        packed->tiles.emplace_back(tile.sprite, tile.x, tile.y, tile.width, tile.height,
                                   tile.offset_x, tile.offset_y, tile.flips, tile.frames, tile.ms);
    }
    packed->columns = layer.grid.columns();
    packed->rows = layer.grid.rows();
    packed->packed.assign(layer.grid.packed().begin(), layer.grid.packed().end());
    return packed;
}

// A few bytes can claim many cells, and layers can share bytes, so all is counted before it is
// read.
bool read_tile_layers(const wire::Stage& stage, std::vector<TileLayer>& layers) {
    if (stage.tile_layers() == nullptr) return true;
    if (stage.tile_layers()->size() > max_tile_layers) return false;
    const auto tile = [](const wire::Tile* it) {
        return Tile{it->sprite(),   it->x(),        it->y(),     it->width(),  it->height(),
                    it->offset_x(), it->offset_y(), it->flips(), it->frames(), it->ms()};
    };
    std::int64_t cells = 0;
    std::size_t bytes = 0;
    for (const wire::TileLayer* from : *stage.tile_layers()) {
        const auto* list = from->packed();
        const Bytes packed = list != nullptr ? Bytes{list->data(), list->size()} : Bytes{};
        cells += std::int64_t{from->columns()} * from->rows();
        bytes += packed.size();
        if (cells > max_tile_cells || bytes > max_packed_tile_bytes) return false;
        auto grid = TileGrid::unpack(from->columns(), from->rows(), packed);
        if (!grid) return false;
        layers.push_back({.layer = from->layer(),
                          .tile_width = from->tile_width(),
                          .tile_height = from->tile_height(),
                          .position = {from->x(), from->y()},
                          .parallax = {from->parallax_x(), from->parallax_y()},
                          .tint = from->tint(),
                          .grid = std::move(*grid)});
        if (!read_list(from->tiles(), max_stage_tiles, layers.back().tiles, tile)) return false;
    }
    return true;
}

}  // namespace

std::unique_ptr<wire::StageT> to_wire(const Stage& stage) {
    auto packed = std::make_unique<wire::StageT>();
    packed->title = stage.title;
    packed->view_width = stage.view_width;
    packed->view_height = stage.view_height;
    packed->background = stage.background;
    for (const AssetName& sprite : stage.sprites) packed->sprites.push_back(asset_to_wire(sprite));
    for (const AssetName& sound : stage.sounds) packed->sounds.push_back(asset_to_wire(sound));
    for (const Backdrop& back : stage.backdrops) {
        packed->backdrops.emplace_back(back.sprite, back.layer, back.parallax, back.drift);
    }
    for (const Prop& prop : stage.props) {
        packed->props.emplace_back(prop.sprite, prop.frame, prop.layer, prop.position.x,
                                   prop.position.y, prop.width, prop.height);
    }
    for (const HudField& field : stage.hud) {
        wire::HudFieldT& hud = *packed->hud.emplace_back(std::make_unique<wire::HudFieldT>());
        hud.name = field.name;
        hud.style = static_cast<wire::HudStyle>(field.style);
        hud.sprite = field.sprite;
        hud.max = field.max;
    }
    packed->music = asset_to_wire(stage.music);
    packed->music_volume = stage.music_volume;
    packed->blend_ticks = stage.blend_ticks;
    for (const TileLayer& layer : stage.tile_layers) {
        packed->tile_layers.push_back(layer_to_wire(layer));
    }
    packed->description = stage.description;
    packed->help = stage.help;
    return packed;
}

std::unique_ptr<wire::InputLayoutT> to_wire(const InputLayout& layout) {
    auto packed = std::make_unique<wire::InputLayoutT>();
    packed->buttons = layout.buttons;
    for (const Axis& declared : layout.axes) {
        wire::AxisT& axis = *packed->axes.emplace_back(std::make_unique<wire::AxisT>());
        axis.name = declared.name;
        axis.source = static_cast<wire::AxisSource>(declared.source);
        axis.min = declared.min;
        axis.max = declared.max;
    }
    return packed;
}

std::optional<Stage> from_wire(const wire::Stage* stage) {
    if (stage == nullptr) return std::nullopt;
    Stage read{.title = stage_text(stage->title()),
               .view_width = stage->view_width(),
               .view_height = stage->view_height(),
               .background = stage->background(),
               .music = asset_from_wire(stage->music()),
               .music_volume = stage->music_volume(),
               .blend_ticks = stage->blend_ticks(),
               .description = stage_text(stage->description()),
               .help = help_from_wire(stage->help())};
    const auto backdrop = [](const wire::Backdrop* back) {
        return Backdrop{back->sprite(), back->layer(), back->parallax(), back->drift()};
    };
    const auto prop = [](const wire::Prop* item) {
        return Prop{item->sprite(),         item->frame(), item->layer(),
                    {item->x(), item->y()}, item->width(), item->height()};
    };
    const auto field = [](const wire::HudField* hud) {
        return HudField{stage_text(hud->name()), static_cast<HudStyle>(hud->style()), hud->sprite(),
                        hud->max()};
    };
    const bool fits =
        read_list(stage->sprites(), max_stage_sprites, read.sprites, asset_from_wire) &&
        read_list(stage->sounds(), max_stage_sounds, read.sounds, asset_from_wire) &&
        read_list(stage->backdrops(), max_stage_backdrops, read.backdrops, backdrop) &&
        read_list(stage->props(), max_stage_props, read.props, prop) &&
        read_list(stage->hud(), max_hud_values, read.hud, field) &&
        read_tile_layers(*stage, read.tile_layers);
    if (!fits || !flaw_in(read).empty()) return std::nullopt;
    return read;
}

std::optional<InputLayout> from_wire(const wire::InputLayout* layout) {
    if (layout == nullptr) return std::nullopt;
    const auto axis = [](const wire::Axis* item) {
        return Axis{stage_text(item->name()), static_cast<AxisSource>(item->source()), item->min(),
                    item->max()};
    };
    const auto sane = [](const Axis& item) {
        return static_cast<wire::AxisSource>(item.source) <= wire::AxisSource::MAX &&
               item.min <= item.max;
    };
    InputLayout read;
    if (!read_list(layout->buttons(), max_buttons, read.buttons, stage_text) ||
        !read_list(layout->axes(), max_axes, read.axes, axis) ||
        !std::ranges::all_of(read.axes, sane)) {
        return std::nullopt;
    }
    return read;
}

}  // namespace tickline
