tickline_library(tools_serve COLD PUBLIC tickline_sim
                 PRIVATE tickline_agones tickline_http tickline_move tickline_token
                         tickline_tools_http_client tickline_tools_paths tickline_udp tickline_web
                         spdlog::spdlog)
