tickline_library(testing COLD PUBLIC tickline_sim tickline_import PRIVATE fmt::fmt)
