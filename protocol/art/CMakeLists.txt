tickline_library(art COLD PUBLIC tickline_protocol PRIVATE PkgConfig::sodium fmt::fmt)
