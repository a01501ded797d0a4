tickline_library(tools_serve COLD PUBLIC tickline_sim
                 PRIVATE tickline_server_runtime tickline_journal tickline_tools_paths tickline_udp spdlog::spdlog)
