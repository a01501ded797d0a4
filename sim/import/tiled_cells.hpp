#pragma once

// The cells of a tile layer, from each of the forms in which Tiled saves them.

#include <cstdint>
#include <pugixml.hpp>
#include <vector>

namespace tickline::tiled {

// A cell holds a gid: 0, or a tile's number within the map, under three flips and a hexagon's turn.
inline constexpr unsigned gid_flip_shift = 29;
inline constexpr std::uint32_t gid_tile_bits = 0x0FFFFFFF;

// All of a finite map's layer, or a part of an infinite one's.
struct Chunk {
    std::int32_t column = 0;
    std::int32_t row = 0;
    std::int32_t columns = 0;
    std::vector<std::uint32_t> gids;

    // Calls visit(column, row, gid) for each cell that is not empty.
    void for_each_tile(auto visit) const {
        std::int32_t x = column;
        std::int32_t y = row;
        for (const std::uint32_t gid : gids) {
            if ((gid & gid_tile_bits) != 0) visit(x, y, gid);
            if (++x < column + columns) continue;
            x = column;
            ++y;
        }
    }
};

// `cells` counts those of all layers. Throws a Refusal.
std::vector<Chunk> chunks_of(pugi::xml_node layer, bool infinite, std::int64_t& cells);

}  // namespace tickline::tiled
