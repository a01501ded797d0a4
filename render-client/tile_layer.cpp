#include "render-client/tile_layer.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tickline::render {
namespace {

// For each value of Tile::flips, the same as a mirror and then a turn.
struct Orientation {
    bool mirrored;
    float degrees;
};
constexpr std::array<Orientation, 8> orientations{{{false, 0},
                                                   {true, 270},
                                                   {true, 180},
                                                   {false, 270},
                                                   {true, 0},
                                                   {false, 90},
                                                   {false, 180},
                                                   {true, 90}}};

const Tile& frame_of_tile(const TileLayer& layer, std::size_t index, Duration time) {
    const auto frames = std::span{layer.tiles}.subspan(index, layer.tiles[index].frames);
    std::int64_t loop_ms = 0;
    for (const Tile& frame : frames) loop_ms += frame.ms;
    std::int64_t left = loop_ms > 0 ? time / std::chrono::milliseconds{1} % loop_ms : 0;
    for (const Tile& frame : frames) {
        left -= frame.ms;
        if (left < 0) return frame;
    }
    return frames.front();
}

// No tile is drawn farther than this from the bottom-left corner of its cell.
float reach_of_tiles(const TileLayer& layer) {
    int reach = 0;
    for (const Tile& tile : layer.tiles) {
        reach = std::max(reach, std::max(tile.width, tile.height) +
                                    std::max(std::abs(tile.offset_x), std::abs(tile.offset_y)));
    }
    return static_cast<float>(reach);
}

// The first cell and the one after the last, of those that touch a stretch of the layer.
std::pair<int, int> cells_between(float from, float to, float size, int count) {
    const auto limited = [&](float cell) {
        return static_cast<int>(std::fmin(std::fmax(cell, 0.0F), static_cast<float>(count)));
    };
    return {limited(std::floor(from / size) - 1), limited(std::ceil(to / size))};
}

void draw_tile(Picture& picture, const World& world, const Tile& tile, Point foot, Colour tint) {
    const bool turned = (tile.flips & Tile::diagonal) != 0;
    const auto width = static_cast<float>(turned ? tile.height : tile.width);
    const auto height = static_cast<float>(turned ? tile.width : tile.height);
    foot += {static_cast<float>(tile.offset_x), static_cast<float>(tile.offset_y)};
    const sf::Vector2f from = world.viewport.to_window({foot.x, foot.y - height});
    const sf::Vector2f to = world.viewport.to_window({foot.x + width, foot.y});
    if (!sf::FloatRect{from, to - from}.intersects(sf::FloatRect{world.viewport.area})) return;

    const sf::Vector2f size = turned ? sf::Vector2f{to.y - from.y, to.x - from.x} : to - from;
    const Sprite& sprite = world.art[tile.sprite];
    const bool known = world.art.find(tile.sprite) != nullptr;
    const auto [mirrored, degrees] = orientations[tile.flips % orientations.size()];
    picture.draw(sprite, {.source = known ? sf::IntRect{tile.x, tile.y, tile.width, tile.height}
                                          : sprite.cell(0),
                          .target = {(from + to - size) / 2.0F, size},
                          .colour = tint,
                          .rotation = degrees,
                          .mirrored = mirrored});
}

}  // namespace

void draw_tile_layer(Picture& picture, const World& world, const TileLayer& layer) {
    const Point view{static_cast<float>(world.stage.view_width),
                     static_cast<float>(world.stage.view_height)};
    const Point cell{static_cast<float>(layer.tile_width), static_cast<float>(layer.tile_height)};
    const Point centre = world.viewport.camera + (view * 0.5F);
    const Point origin = layer.position + Point{centre.x * (1 - layer.parallax.x),
                                                centre.y * (1 - layer.parallax.y)};
    const float reach = reach_of_tiles(layer);
    const Point from = world.viewport.camera - origin - Point{reach, reach};
    const Point to = world.viewport.camera - origin + view + Point{reach, reach};
    const auto [left, right] = cells_between(from.x, to.x, cell.x, layer.grid.columns());
    const auto [top, bottom] = cells_between(from.y, to.y, cell.y, layer.grid.rows());
    const Duration time = world.reduced_motion ? Duration{} : world.time;
    for (int row = top; row < bottom && !picture.full(); ++row) {
        for (int column = left; column < right; ++column) {
            const std::uint16_t shown = layer.grid.at(column, row);
            if (shown == 0) continue;
            const Point foot{static_cast<float>(column) * cell.x,
                             static_cast<float>(row + 1) * cell.y};
            draw_tile(picture, world, frame_of_tile(layer, shown - 1U, time), origin + foot,
                      layer.tint);
        }
    }
}

}  // namespace tickline::render
