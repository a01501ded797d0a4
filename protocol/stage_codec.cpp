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
               .blend_ticks = stage->blend_ticks()};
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
        read_list(stage->hud(), max_hud_values, read.hud, field);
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
        return item.source <= AxisSource::stick_y && item.min <= item.max;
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
