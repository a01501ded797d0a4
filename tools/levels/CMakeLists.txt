tickline_library(tools_levels COLD PUBLIC tickline_sim tickline_tools_cli
                 PRIVATE tickline_level tickline_script fmt::fmt)
