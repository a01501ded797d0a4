tickline_library(server_core PUBLIC tickline_snapshot tickline_channel
                 PRIVATE fmt::fmt PkgConfig::sodium)
