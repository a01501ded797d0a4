#pragma once

// What clients accept of a game. The level loader and the determinism check hold a game to the same
// limits, so that it learns of them before a room does.

#include <string_view>

#include "tickline/stage.hpp"

namespace tickline {

inline constexpr std::size_t max_stage_sprites = 1024;
inline constexpr std::size_t max_stage_sounds = 256;
inline constexpr std::size_t max_stage_props = 8192;
inline constexpr std::size_t max_stage_backdrops = 64;
inline constexpr std::size_t max_stage_description_bytes = 255;
inline constexpr std::size_t max_stage_help_bytes = 1024;
inline constexpr std::size_t max_stage_help_lines = 12;
inline constexpr std::size_t max_tile_layers = 64;
inline constexpr std::int32_t max_tile_side = 8192;  // Pixels.
inline constexpr std::int32_t max_map_pixels = 1 << 20;
inline constexpr std::int32_t max_tile_overhang = 32;  // Cells that a tile may reach over.
// These three count all layers together.
inline constexpr std::size_t max_stage_tiles = 32768;
inline constexpr std::int64_t max_tile_cells = 1 << 24;
inline constexpr std::size_t max_packed_tile_bytes = 3 << 20;
inline constexpr std::size_t max_children = 15;
inline constexpr std::size_t max_view_bytes = 32 << 10;

// What keeps clients from drawing it, in a few words. Empty if nothing does.
std::string_view flaw_in(const Stage& stage);

}  // namespace tickline
