tickline_library(platformer PUBLIC tickline_sim tickline_level PRIVATE fmt::fmt)
