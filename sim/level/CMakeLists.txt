tickline_library(level COLD PUBLIC tickline_sim PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
