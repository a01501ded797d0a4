tickline_library(testing COLD PUBLIC tickline_sim tickline_level PRIVATE fmt::fmt)
