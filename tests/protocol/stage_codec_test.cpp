#include "protocol/stage_codec.hpp"

#include <limits>

#include "tests/support/catch.hpp"

namespace tickline {
namespace {

std::pair<std::optional<Stage>, std::optional<InputLayout>> through_a_welcome(
    const Stage& stage, const InputLayout& layout = {}) {
    wire::WelcomeT welcome;
    welcome.stage = to_wire(stage);
    welcome.input = to_wire(layout);
    const std::vector<std::uint8_t> bytes = encode_message(welcome);
    const wire::Welcome& read = *verify_message(bytes)->body_as_Welcome();
    return {from_wire(read.stage()), from_wire(read.input())};
}

Stage small_stage() {
    return {.title = "Meadow",
            .sprites = {{"sky", "plain"}, {"heart"}},
            .sounds = {{"jump"}},
            .backdrops = {{0, 1, 0.5F, 3}},
            .props = {{1, 2, 3, {4, 5}, 6, 7}},
            .hud = {{"hearts", HudStyle::icons, 1, 3}},
            .music = {"tune"},
            .music_volume = 0.25F,
            .blend_ticks = 4,
            .tile_layers = {{.layer = 2,
                             .position = {-16, 8},
                             .parallax = {0.5F, 1},
                             .tint = 0x11223344,
                             .tiles = {{1, 2, 3, 4, 5, -6, 7, Tile::vertical, 2, 100}, {.ms = 50}},
                             .grid = {3, 2, {0, 1, 1, 2, 0, 1}}}},
            .description = "Run and jump.",
            .help = "Reach the exit.\nSpace jumps."};
}

}  // namespace

TEST_CASE("a stage and an input layout cross the wire whole") {
    const InputLayout layout{{"left", "fire"}, {{"aim", AxisSource::pointer_y, -5, 300}}};
    const auto [stage, input] = through_a_welcome(small_stage(), layout);
    CHECK(stage == small_stage());
    CHECK(input == layout);
}

TEST_CASE("a stage that could not be drawn is refused") {
    Stage stage = small_stage();
    SECTION("an unknown sprite") {
        stage.props[0].sprite = 2;
    }
    SECTION("not a number") {
        stage.backdrops[0].parallax = std::numeric_limits<float>::quiet_NaN();
    }
    SECTION("a cell with no tile") {
        stage.tile_layers[0].grid = {1, 1, {3}};
    }
    SECTION("a tile of an unknown sprite") {
        stage.tile_layers[0].tiles[0].sprite = 2;
    }
    SECTION("frames past the last tile") {
        stage.tile_layers[0].tiles[1].frames = 2;
    }
    SECTION("too much help") {
        stage.help = std::string(13, '\n');
    }
    SECTION("no view") {
        stage.view_height = 0;
    }
    CHECK_FALSE(through_a_welcome(stage).first);
}

TEST_CASE("no shortened message passes for a whole one") {
    wire::JoinT join;
    join.room = "abc";
    const std::vector<std::uint8_t> bytes = encode_message(join);
    REQUIRE(verify_message(bytes) != nullptr);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        CHECK(verify_message({bytes.data(), size}) == nullptr);
    }
}

}  // namespace tickline
