tickline_library(tools_serve COLD PUBLIC tickline_sim
                 PRIVATE tickline_http tickline_token tickline_tools_paths tickline_udp
                         spdlog::spdlog)
