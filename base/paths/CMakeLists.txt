tickline_library(paths COLD)
