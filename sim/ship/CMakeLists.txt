tickline_library(ship PUBLIC tickline_sim PRIVATE tickline_level fmt::fmt)
