// The fixed scenery. A picture that a level names and a client lacks is stood in for by the part of
// one of our themes that the words in its path suggest.

#include <array>

#include "games/platformer/game.hpp"
#include "games/platformer/paths.hpp"

namespace tickline::platformer {
namespace {

using Words = std::initializer_list<std::string_view>;

constexpr auto sprite_names = std::to_array<std::string_view>({
    "player",
    "scarf",
    "glow",
    "spider",
    "jumping_spider",
    "bird",
    "faster_bird",
    "fish",
    "faster_fish",
    "saw",
    "axe",
    "spike_block",
    "blue_flame",
    "fire_flame",
    "coin",
    "star_yellow",
    "star_green",
    "star_red",
    "exit",
    "pad_green",
    "pad_wood",
    "pad_red",
    "rail_platform",
    "crumble_platform",
    "brick",
    "checkpoint",
    "static_platform",
    "spikes",
    "spike_platform",
    "vine_green",
    "vine_brown",
    "ladder",
    "rope",
    "rail_across",
    "rail_down",
    "hud_heart",
    "hud_life",
    "hud_score",
});
static_assert(sprite_names.size() == static_cast<std::size_t>(Sprite::hud_score) + 1);

constexpr auto sound_names = std::to_array<std::string_view>({
    "jump",
    "pad",
    "hit",
    "splash",
    "life_lost",
    "game_over",
    "coin",
    "star",
    "extra_life",
    "checkpoint",
    "crumble",
    "charged",
    "exit",
});
static_assert(sound_names.size() == static_cast<std::size_t>(Sound::exit) + 1);

constexpr std::string_view help =
    "Reach the big star at the end of the level. Coins and small stars add to your score.\n"
    "Up climbs ladders, ropes and vines. Hold jump to go higher, and run to go further.\n"
    "fire (glow): hold it to charge a glow, which is only for show.\n"
    "Out: you start again in a few seconds, with new lives and no score.";

struct SceneryStyle {
    std::string_view name;
    float parallax = 0;
    float drift = 0;
};

const SceneryStyle& style_of(Scenery scenery) {
    static constexpr auto styles = std::to_array<SceneryStyle>({
        {"floor"},
        {"pillar"},
        {"sky"},
        {"clouds", 0.08F, 3},
        {"mountains", 0.15F},
        {"hills", 0.3F},
        {"thicket", 0.5F},
        {"water", 1, 8},
        {"fog", 0.6F, 6},
    });
    return styles[static_cast<std::size_t>(scenery)];
}

bool mentions(std::string_view path, Words words) {
    const std::string lower = lower_case(path);
    return std::ranges::any_of(
        words, [&](std::string_view word) { return lower.find(word) != std::string::npos; });
}

bool sounds_volcanic(std::string_view path) {
    return mentions(path, {"volcan", "lava", "magma", "fire", "smoke", "stone"});
}

bool is_volcanic(const Looks& looks) {
    return sounds_volcanic(looks.floor) || sounds_volcanic(looks.music) ||
           std::ranges::any_of(looks.backgrounds, sounds_volcanic, &LayerPlan::picture) ||
           std::ranges::any_of(looks.foregrounds, sounds_volcanic, &LayerPlan::picture);
}

AssetName themed(const std::string& path, std::string_view part, bool volcanic) {
    std::string own = volcanic ? "platformer/volcano/" : "platformer/meadow/";
    own += part;
    return path.empty() ? AssetName{own} : AssetName{path, own};
}

constexpr std::uint16_t index_of(Sprite sprite) {
    return static_cast<std::uint16_t>(sprite);
}

class StageBuilder {
public:
    StageBuilder(Stage& stage, bool volcanic) : stage_(stage), volcanic_(volcanic) {}

    std::uint16_t sprite(const std::string& path, Scenery scenery) {
        const AssetName name =
            themed(path, style_of(scenery).name, volcanic_ || sounds_volcanic(path));
        const auto index = std::ranges::find(stage_.sprites, name) - stage_.sprites.begin();
        if (index == std::ssize(stage_.sprites)) stage_.sprites.push_back(name);
        return static_cast<std::uint16_t>(index);
    }
    void prop(std::uint16_t sprite, std::uint8_t layer, Point corner, float width, float height) {
        stage_.props.push_back({sprite, 0, layer, corner, width, height});
    }
    void backdrop(Scenery scenery, const LayerPlan& plan) {
        const std::uint8_t depth = scenery >= Scenery::water ? layer::foreground : layer::backdrop;
        stage_.backdrops.push_back(
            {sprite(plan.picture, scenery), depth, plan.parallax, style_of(scenery).drift});
        used_[static_cast<std::size_t>(scenery)] = true;
    }
    void fill_in(Scenery scenery) {
        if (!has(scenery)) backdrop(scenery, {"", style_of(scenery).parallax});
    }
    [[nodiscard]] bool has(Scenery scenery) const {
        return used_[static_cast<std::size_t>(scenery)];
    }

private:
    Stage& stage_;
    bool volcanic_;
    std::array<bool, static_cast<std::size_t>(Scenery::fog) + 1> used_{};
};

// No opaque part is used twice, or a near layer would hide the far ones.
Scenery background_stand_in(std::string_view path, const StageBuilder& builder) {
    if (mentions(path, {"mountain"}) && !builder.has(Scenery::mountains)) return Scenery::mountains;
    if (mentions(path, {"cloud", "smoke"}) && !builder.has(Scenery::clouds)) return Scenery::clouds;
    if (!builder.has(Scenery::hills)) return Scenery::hills;
    return builder.has(Scenery::thicket) ? Scenery::clouds : Scenery::thicket;
}

void add_backdrops(StageBuilder& builder, const Looks& looks) {
    std::span<const LayerPlan> backgrounds = looks.backgrounds;
    if (!backgrounds.empty() && mentions(backgrounds.front().picture, {"sky"})) {
        builder.backdrop(Scenery::sky, backgrounds.front());
        backgrounds = backgrounds.subspan(1);
    }
    builder.fill_in(Scenery::sky);
    for (const LayerPlan& plan : backgrounds) {
        builder.backdrop(background_stand_in(plan.picture, builder), plan);
    }
    if (backgrounds.empty()) {
        for (const Scenery scenery :
             {Scenery::clouds, Scenery::mountains, Scenery::hills, Scenery::thicket}) {
            builder.fill_in(scenery);
        }
    }
    for (const LayerPlan& plan : looks.foregrounds) {
        const bool water = mentions(plan.picture, {"water", "lava", "magma"});
        builder.backdrop(water ? Scenery::water : Scenery::fog, plan);
    }
    builder.fill_in(Scenery::water);
    for (const LayerPlan& plan : looks.fog) builder.backdrop(Scenery::fog, plan);
}

// The outer ends reach past the world's edges, so that their borders stay out of sight.
void add_floor(StageBuilder& builder, const Level& level) {
    const std::uint16_t sprite = builder.sprite(level.looks.floor, Scenery::floor);
    std::vector<float> ends = level.gaps;
    ends.push_back(real(level.width + cell));
    std::ranges::sort(ends);
    float left = -cell;
    for (const float right : ends) {
        if (right > left) {
            builder.prop(sprite, layer::floor, {left, floor_top}, right - left,
                         screen_height - floor_top);
        }
        left = right + gap_width;
    }
}

void add_rail(StageBuilder& builder, const Rail& rail) {
    constexpr float gauge = 4;
    const Point first = rail.cell_centre(0);
    const Point corner{first.x - (gauge / 2), first.y - (gauge / 2)};
    const float across = real(cell * (rail.columns - 1));
    const float down = real(cell * (rail.rows - 1));
    const auto add_across = [&](float y) {
        builder.prop(index_of(Sprite::rail_across), layer::rail, {corner.x, y}, across + gauge,
                     gauge);
    };
    add_across(corner.y);
    if (rail.layout == Rail::Layout::line) return;
    add_across(corner.y + down);
    for (const float x : {corner.x, corner.x + across}) {
        builder.prop(index_of(Sprite::rail_down), layer::rail, {x, corner.y}, gauge, down + gauge);
    }
}

void add_terrain(StageBuilder& builder, const Level& level) {
    add_floor(builder, level);
    for (const auto& [top, picture] : level.pillars) {
        builder.prop(builder.sprite(picture, Scenery::pillar), layer::pillar, {top.x, top.y},
                     top.width(), pillar_base - top.y);
    }
    for (const Rail& rail : level.rails) add_rail(builder, rail);
    for (const ClimbablePlan& plan : level.climbables) {
        builder.prop(index_of(plan.sprite), layer::climbable, {plan.x, plan.y}, cell,
                     real(plan.height));
    }
    const auto add_ledge = [&](Sprite sprite, const Ledge& ledge, float lift = 0) {
        builder.prop(index_of(sprite), layer::surface, {ledge.x, ledge.y - lift}, ledge.width(),
                     cell);
    };
    for (const PlatformPlan& plan : level.platforms) {
        if (plan.mode == PlatformPlan::Mode::fixed) add_ledge(Sprite::static_platform, plan.home);
    }
    for (const Ledge& row : level.spike_rows) add_ledge(Sprite::spikes, row);
    for (const Ledge& ledge : level.spike_platforms) add_ledge(Sprite::spike_platform, ledge, 2);
}

}  // namespace

Stage Game::stage(const Level& level) {
    const Looks& looks = level.looks;
    const bool volcanic = is_volcanic(looks);
    Stage stage{.title = looks.title,
                .view_width = screen_width,
                .view_height = screen_height,
                .background = volcanic ? 0x2A1216FFU : 0x8FD0F0FFU,
                .hud = {{"hearts", HudStyle::icons, index_of(Sprite::hud_heart), max_hearts},
                        {"lives", HudStyle::number, index_of(Sprite::hud_life)},
                        {"score", HudStyle::number, index_of(Sprite::hud_score)}},
                .music = themed(looks.music, "music", volcanic),
                .music_volume = looks.music_volume,
                .blend_ticks = looks.pose.blend_ticks,
                .help = std::string{help}};
    const auto named = [](std::string_view part) {
        return AssetName{"platformer/" + std::string(part)};
    };
    for (const std::string_view part : sprite_names) stage.sprites.push_back(named(part));
    for (const std::string_view part : sound_names) stage.sounds.push_back(named(part));

    StageBuilder builder{stage, volcanic};
    add_backdrops(builder, looks);
    add_terrain(builder, level);
    return stage;
}

}  // namespace tickline::platformer
