#pragma once

// Paths in level files. They are checked so that a level can be shared between systems, but never
// opened: a picture's or sound's path is a key into the client's manifest.

#include <initializer_list>
#include <string>
#include <string_view>

#include "tickline/level_reader.hpp"

namespace tickline::platformer {

// Empty, or a portable path inside `folder` with one of the endings.
std::string read_asset_path(LevelReader& in, std::string_view key, std::string_view folder,
                            std::initializer_list<std::string_view> endings);

// Empty, or the NAME of "levels/NAME.toml".
std::string read_level_name(LevelReader& in, std::string_view key);

std::string lower_case(std::string_view text);

}  // namespace tickline::platformer
