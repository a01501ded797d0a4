tickline_library(tools_serve COLD PUBLIC tickline_sim
                 PRIVATE tickline_http tickline_token tickline_tools_http_client
                         tickline_tools_paths tickline_udp spdlog::spdlog)
foreach(part move web agones)
    if(TARGET tickline_${part})
        target_link_libraries(tickline_tools_serve PRIVATE tickline_${part})
    endif()
endforeach()
