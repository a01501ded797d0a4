tickline_library(rooms PUBLIC tickline_snapshot tickline_channel
                 PRIVATE fmt::fmt PkgConfig::sodium PkgConfig::utf8proc)
