#include "server/web/level_picture.hpp"

#include <algorithm>
#include <cmath>

#include "protocol/picture_codec.hpp"

namespace tickline {
namespace {

constexpr int settling_ticks = 20;  // For a camera to find its player.

Scene first_scene(const Level& level) {
    const std::unique_ptr<Simulation> world = level.start(1);
    PlayerInput player{0, Presence::joining, level.game().input.limit({})};
    for (int tick = 0; tick < settling_ticks; ++tick) {
        Events events;
        world->step({&player, 1}, events);
        player.presence = Presence::playing;
    }
    Scene scene;
    world->pose(scene);
    if (level.game().has_secrets) world->hide(public_viewpoint, scene.entities);
    return scene;
}

struct CellRange {
    int first = 0;
    int end = 0;
};

// Along one axis. `start` is where the view begins in the layer.
CellRange cells_in_view(float start, float length, int cell_size, int count) {
    constexpr float overhang = 8;  // Cells from which a large tile may reach into the view.
    const auto cell = [&](float pixels, float margin) {
        const float exact = std::floor(pixels / static_cast<float>(cell_size)) + margin;
        return static_cast<int>(std::clamp(exact, 0.0F, static_cast<float>(count)));
    };
    return {cell(start, -overhang), cell(start + length, overhang)};
}

// A whole map may take megabytes.
void crop(wire::TileLayerT& layer, Point camera, float width, float height) {
    const float left = layer.x + ((camera.x + (width / 2)) * (1 - layer.parallax_x));
    const float top = layer.y + ((camera.y + (height / 2)) * (1 - layer.parallax_y));
    const auto columns = cells_in_view(camera.x - left, width, layer.tile_width, layer.columns);
    const auto rows = cells_in_view(camera.y - top, height, layer.tile_height, layer.rows);
    std::vector<std::uint16_t> cells;
    for (int row = rows.first; row < rows.end; ++row) {
        const auto start = layer.cells.begin() + (std::ptrdiff_t{row} * layer.columns);
        cells.insert(cells.end(), start + columns.first, start + columns.end);
    }
    layer.cells = std::move(cells);
    layer.columns = columns.end - columns.first;
    layer.rows = rows.end - rows.first;
    layer.x += static_cast<float>(columns.first * layer.tile_width);
    layer.y += static_cast<float>(rows.first * layer.tile_height);
}

}  // namespace

std::string level_picture(const Level& level) {
    const Scene scene = first_scene(level);
    const PlayerView view = scene.players.empty() ? PlayerView{} : scene.players.front();
    wire::WelcomeT welcome;
    welcome.stage = unpacked_stage(level.stage());
    for (const auto& layer : welcome.stage->tile_layers) {
        crop(*layer, view.steady_camera, level.stage().view_width, level.stage().view_height);
    }

    const std::vector<std::uint8_t> stage = encode_message(welcome);
    const std::vector<std::uint8_t> snapshot = encode_message(whole_snapshot(scene, view));
    StateWriter size;
    size(static_cast<std::uint32_t>(stage.size()));
    std::string picture;
    for (const Bytes part : {size.bytes(), Bytes{stage}, Bytes{snapshot}}) {
        picture.append(part.begin(), part.end());
    }
    return picture;
}

}  // namespace tickline
