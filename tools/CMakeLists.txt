tickline_library(commands COLD PUBLIC tickline_sim tickline_level
                 PRIVATE tickline_cli tickline_serve tickline_tools_levels tickline_tools_new
                         tickline_tools_load tickline_tools_replay tickline_tools_admin)
