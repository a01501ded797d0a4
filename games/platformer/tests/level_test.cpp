#include "games/platformer/tests/match.hpp"
#include "tests/support/catch.hpp"

namespace tickline::platformer {
namespace {

std::string complaints_about(const std::string& keys) {
    return complaints(load_text("format_version = 1\nscreen_count = 1\n" + keys));
}

TEST_CASE("an empty level is four screens with the usual values") {
    const Level level = parse("format_version = 1");
    CHECK(level.width == 1600);
    CHECK(level.start == Point{80, 172});
    CHECK(level.exit == Point{145, 167});
    CHECK(level.initial_lives == 3);
    CHECK(level.coin_score == 100);
}

TEST_CASE("each rule accepts its last good value and names the key of the first bad one") {
    // The level with ? for the value, a good value, a bad one, and the key.
    using Text = const char*;
    const auto [pattern, good, bad, key] = GENERATE(table<Text, Text, Text, Text>({
        {"player_start_x = ?", "400", "400.1", "player_start_x"},
        {"initial_hearts = ?", "3", "4", "initial_hearts"},
        {"floor_gaps = [?]", "368", "384", "floor_gaps[0]"},
        {"floor_gaps = [0, ?]", "16", "8", "floor_gaps[1]"},
        {"physics.run_max_speed = ?", "960", "961", "physics.run_max_speed"},
        {"physics.air_friction = ?", "-1", "-0.5", "physics.air_friction"},
        {"platforms = [{ x = ?, tile_width = 0 }]", "352", "353", "platforms[0].x"},
        {"platforms = [{ tile_width = ? }]", "8", "2147483647", "platforms[0].tile_width"},
        {"rails = [{ w = 2, h = 2, y = ?, end_cap = 9 }]", "268", "269", "rails[0].y"},
        {"rails = [{ layout = 'horiz', w = 2, h = -9, end_cap = ? }]", "1", "2",
         "rails[0].end_cap"},
        {"rails = [{ w = 2, h = 2 }]\nspike_blocks = [{ speed = 1, t_offset = ? }]", "3.9", "4",
         "spike_blocks[0].t_offset"},
        {"rails = [{ layout = 'HORIZ', w = 4 }]\nspike_blocks = [{ speed = 30, t_offset = ? }]",
         "3", "3.1", "spike_blocks[0].t_offset"},
        {"rails = [{ w = 2, h = 2 }]\n"
         "float_platforms = [{ mode = 'RAIL', x = -9, speed = 1, rail_index = ? }]",
         "0", "1", "float_platforms[0].rail_index"},
        {"bridges = [{ y = ? }]", "284", "285", "bridges[0].y"},
        {"bouncepads_high = [{ launch_vy = ? }]", "-325", "-324", "bouncepads_high[0].launch_vy"},
        {"vines = [{ tile_count = ? }]", "15", "16", "vines[0].tile_count"},
        {"ropes = [{ tile_count = 2, y = ? }]", "241", "242", "ropes[0].y"},
        {"checkpoints = [{ x = ?, y = 0 }]", "81", "80", "checkpoints[0].x"},
        {"checkpoints = [{ x = 90, y = 0 }, { x = ?, y = 0 }]", "89", "90", "checkpoints[1].x"},
        {"floor_gaps = [192]\ncheckpoints = [{ x = ?, y = 0 }]", "144", "145", "checkpoints[0].x"},
        {"spike_platforms = [{ y = ? }]", "289", "290", "spike_platforms[0].y"},
        {"circular_saws = [{ direction = ? }]", "-1", "0", "circular_saws[0].direction"},
        {"floor_gaps = [32]\nfire_flames = [{ x = ? }]", "32", "33", "fire_flames[0].x"},
        {"fish = [{ vx = 1, patrol_x1 = ? }]", "48", "47", "fish[0].patrol_x1"},
        {"birds = [{ vx = ?, patrol_x1 = 48 }]", "-960", "0", "birds[0].vx"},
        {"floor_gaps = [96]\njumping_spiders = [{ vx = ?, patrol_x1 = 200 }]", "-49.24", "49.2",
         "jumping_spiders[0].vx"},
        {"music_path = 'assets/sounds/?'", "a/b.qoa", "b.ogg", "music_path"},
        {"music_path = 'assets/sounds/?.wav'", "a..b", "../b", "music_path"},
        {"music_path = 'assets/sounds/?.wav'", "com10", "Com¹ ", "music_path"},
        {"fog_layers = [{ path = 'assets/sprites/?.png' }]", "a b", "a\\b", "fog_layers[0].path"},
        {"last_star.next_phase = 'levels/?.toml'", "a.b", "a/b", "last_star.next_phase"},
        {"last_star.next_phase = 'levels/?.toml'", "null", "nul.a", "last_star.next_phase"},
        {"last_star.next_phase = 'levels/?.toml'", "a", "", "last_star.next_phase"},
    }));
    const auto with = [text = std::string(pattern)](Text value) {
        return std::string(text).replace(text.find('?'), 1, value);
    };
    CAPTURE(with(bad));
    CAPTURE(complaints_about(with(good)));
    CHECK(complaints_about(with(good)).empty());
    CHECK_THAT(complaints_about(with(bad)), ContainsSubstring("error: " + std::string(key) + ": "));
}

TEST_CASE("gaps below [physics] are an error in a strict file and still count in a legacy one") {
    const std::string keys = "[physics]\nfloor_gaps = [100]\n";
    CHECK_THAT(complaints_about(keys),
               ContainsSubstring("level:4: error: physics.floor_gaps: is a root key: move it up"));
    const LoadedLevel legacy = load_text(keys + "[[blue_flames]]\nx = 100");
    CHECK(legacy.level != nullptr);
    CHECK_THAT(complaints(legacy), ContainsSubstring("warning: physics.floor_gaps[0]"));
}

TEST_CASE("a level that names no pictures gets the whole meadow") {
    const Stage stage = Game::stage(level_with(""));
    std::string names;
    for (const Backdrop& backdrop : stage.backdrops) {
        names += stage.sprites.at(backdrop.sprite).name.substr(sizeof "platformer") + ' ';
    }
    CHECK(names ==
          "meadow/sky meadow/clouds meadow/mountains meadow/hills meadow/thicket meadow/water ");
}

TEST_CASE("the words in a level's paths choose what stands in for them") {
    const Stage stage = Game::stage(level_with(R"(
        music_path = "assets/sounds/drums.wav"
        foreground_layers = [{ path = "assets/sprites/Lava.png", speed = 0.5 }])"));
    CHECK(stage.music == AssetName{"assets/sounds/drums.wav", "platformer/volcano/music"});
    CHECK(stage.sprites.at(stage.backdrops.back().sprite) ==
          AssetName{"assets/sprites/Lava.png", "platformer/volcano/water"});
    CHECK(stage.backdrops.back().parallax == 0.5F);
}

TEST_CASE("the floor is drawn between its gaps, in whatever order they are listed") {
    std::vector<float> edges;
    for (const Prop& prop : Game::stage(level_with("floor_gaps = [320, 112, 96, 144]")).props) {
        edges.push_back(prop.position.x);
        edges.push_back(prop.position.x + prop.width);
    }
    CHECK(edges == std::vector<float>{-16, 96, 176, 320, 352, 1616});
}

}  // namespace
}  // namespace tickline::platformer
