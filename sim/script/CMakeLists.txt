tickline_library(script COLD PUBLIC tickline_sim PRIVATE fmt::fmt)
