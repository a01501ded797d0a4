pkg_check_modules(pugixml REQUIRED IMPORTED_TARGET GLOBAL pugixml)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET GLOBAL zlib)
tickline_library(import COLD PUBLIC tickline_level
                 PRIVATE tickline_toml fmt::fmt nlohmann_json::nlohmann_json PkgConfig::pugixml
                         PkgConfig::sodium PkgConfig::zlib PkgConfig::zstd)
