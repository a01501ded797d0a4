#pragma once

// manifest.json: which file holds each name that a Stage may use. docs/play.md has the format.

#include <array>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>

namespace tickline::render {

inline constexpr int max_sheet_pixels = 8192;  // On each side.

struct SpriteEntry {
    std::filesystem::path sheet;
    std::filesystem::path mask = {};  // Drawn over the sheet. If there is one, it alone is tinted.
    std::array<int, 2> size{};        // Of a frame. Zero means the whole sheet.
    int first = 0;                    // The cell that is frame 0, counting along the rows.
    std::array<int, 4> border{};      // Left, top, right, bottom: what a prop does not repeat.
    int loop_frames = 1;              // Each frame is this many cells, shown in turn.
    int loop_ms = 100;
};

struct Manifest {
    std::map<std::string, SpriteEntry> sprites;
    std::map<std::string, std::filesystem::path> sounds;
};

// Files are taken to lie in `folder`. Throws std::runtime_error, naming the entry at fault.
Manifest parse_manifest(std::string_view json, const std::filesystem::path& folder);

// The stock folder's manifest, with what a user's folder replaces or adds if `own` is not empty.
// That folder has a manifest of its own, or else just files that are named like the stock ones.
Manifest load_manifest(const std::filesystem::path& stock, const std::filesystem::path& own);

}  // namespace tickline::render
