tickline_library(server_core PUBLIC tickline_protocol PRIVATE fmt::fmt PkgConfig::sodium)
