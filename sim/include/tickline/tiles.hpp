#pragma once

// Scenery on a grid, as part of a Stage. Map::draw_on() makes it from a Tiled map.

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "tickline/math.hpp"

namespace tickline {

// A number for each cell of a rectangle. It never changes, and copies share their memory.
class TileGrid {
public:
    TileGrid() = default;
    // `cells` go row by row, and there are columns * rows of them.
    TileGrid(std::int32_t columns, std::int32_t rows, std::vector<std::uint16_t> cells);

    [[nodiscard]] std::int32_t columns() const { return columns_; }
    [[nodiscard]] std::int32_t rows() const { return rows_; }
    [[nodiscard]] std::span<const std::uint16_t> cells() const;
    [[nodiscard]] std::uint16_t at(std::int32_t column, std::int32_t row) const;  // 0 outside.
    [[nodiscard]] std::uint16_t highest() const;

    // The form in which it travels. unpack() gives nothing for bytes that are not that.
    [[nodiscard]] std::span<const std::uint8_t> packed() const;
    static std::optional<TileGrid> unpack(std::int32_t columns, std::int32_t rows,
                                          std::span<const std::uint8_t> packed);

    bool operator==(const TileGrid& other) const;

private:
    struct Data;

    std::int32_t columns_ = 0;
    std::int32_t rows_ = 0;
    std::shared_ptr<const Data> data_;
};

// A piece of a sprite's sheet. It is drawn with its bottom-left corner on that of its cell.
struct Tile {
    enum Flip : std::uint8_t {
        diagonal = 1,  // Swaps x and y, before the other two.
        vertical = 2,
        horizontal = 4,
    };

    std::uint16_t sprite = 0;  // Index into Stage::sprites.
    std::uint16_t x = 0;       // On the sheet.
    std::uint16_t y = 0;
    std::uint16_t width = 0;
    std::uint16_t height = 0;
    std::int16_t offset_x = 0;  // In the world.
    std::int16_t offset_y = 0;
    std::uint8_t flips = 0;
    // Above 1, this many tiles from this one on are shown in turn, each for its `ms`.
    std::uint8_t frames = 1;
    std::uint16_t ms = 0;

    bool operator==(const Tile&) const = default;
};

struct TileLayer {
    std::uint8_t layer = 0;  // Within a layer, tiles lie between backdrops and props.
    std::uint16_t tile_width = 16;
    std::uint16_t tile_height = 16;
    Point position = {};              // The top-left corner.
    Point parallax = {1, 1};          // The share of the camera's movement by which it scrolls.
    std::uint32_t tint = 0xFFFFFFFF;  // 0xRRGGBBAA
    std::vector<Tile> tiles = {};
    TileGrid grid = {};  // 0 is an empty cell, and n shows tiles[n - 1].

    bool operator==(const TileLayer&) const = default;
};

}  // namespace tickline
