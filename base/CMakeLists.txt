tickline_library(base PRIVATE fmt::fmt)
