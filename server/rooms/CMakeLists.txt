tickline_library(rooms PUBLIC tickline_snapshot tickline_channel
                 PRIVATE tickline_level fmt::fmt PkgConfig::sodium PkgConfig::utf8proc)
