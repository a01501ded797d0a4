#include "sim/limits.hpp"

#include <algorithm>
#include <cmath>

namespace tickline {

std::string_view flaw_in(const Stage& stage) {
    constexpr std::uint16_t max_view_side = 8192;
    constexpr float max_length = 1 << 20;
    const auto sane = [](auto... values) { return ((std::abs(values) <= max_length) && ...); };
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
    return all_of(stage.hud, sane_field) ? "" : "a HUD field of unknown style";
}

}  // namespace tickline
