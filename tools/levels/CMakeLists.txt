tickline_library(tools_levels COLD PUBLIC tickline_sim tickline_cli
                 PRIVATE tickline_import tickline_script fmt::fmt)
