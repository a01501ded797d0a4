tickline_library(recording PUBLIC tickline_protocol PRIVATE tickline_level PkgConfig::zstd fmt::fmt)
