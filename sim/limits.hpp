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
inline constexpr std::size_t max_children = 15;
inline constexpr std::size_t max_view_bytes = 32 << 10;

// What keeps clients from drawing it, in a few words. Empty if nothing does.
std::string_view flaw_in(const Stage& stage);

}  // namespace tickline
