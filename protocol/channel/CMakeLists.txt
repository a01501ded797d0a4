tickline_library(channel PUBLIC tickline_protocol PkgConfig::sodium PRIVATE fmt::fmt)
