#pragma once

#include "sim/import/game_folders.hpp"
#include "tickline/map.hpp"

namespace tickline::tiled {

// Reads the map that the level calls `name`. The format is described at doc.mapeditor.org.
ImportedMap import_map(GameFolders& folders, const std::string& name);

}  // namespace tickline::tiled
