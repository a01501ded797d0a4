#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "tickline/games.hpp"

namespace tickline {

inline constexpr std::size_t max_level_bytes = 1 << 20;  // Without its maps.

struct Diagnostic {
    enum class Severity : std::uint8_t { warning, error };

    Severity severity = Severity::error;
    std::uint32_t line = 0;  // 0 when it concerns the whole file.
    std::string key;         // Such as "spiders[2].vx"; may be empty.
    std::string message;
};

// "FILE:LINE: error: KEY: MESSAGE"
std::string describe(const Diagnostic& diagnostic, std::string_view file);

struct LoadedLevel {
    std::shared_ptr<const Level> level;   // Null if any diagnostic is an error.
    std::vector<Diagnostic> diagnostics;  // In line order.
};

struct ImportedMap {
    std::shared_ptr<Map> map;  // Null if there is an error.
    std::string error = {};
    std::vector<std::string> warnings = {};
};
using MapImporter = std::function<ImportedMap(const std::string& name)>;

// Reads a level with the newest rules of the game that it names. What `importer` brings becomes
// part of the level's text. For a file, see sim/import/load_file.hpp.
LoadedLevel load_level(const Games& games, std::string text, const MapImporter& importer = {});

// Reads a level with the rules that a recording or a server has named.
LoadedLevel load_level(const GameType& game, std::string text);

}  // namespace tickline
