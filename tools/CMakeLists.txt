tickline_library(commands COLD PUBLIC tickline_sim tickline_level
                 PRIVATE tickline_tools_cli tickline_tools_serve tickline_tools_levels
                         tickline_tools_load tickline_tools_replay tickline_tools_admin)
tickline_program(tickline tickline_commands tickline_platformer tickline_ship)
