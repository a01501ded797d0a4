tickline_library(script COLD PUBLIC tickline_sim PRIVATE tickline_level fmt::fmt)
