tickline_library(channel PUBLIC tickline_sim PkgConfig::sodium PRIVATE fmt::fmt)
