tickline_library(tools_load
                 PUBLIC tickline_cli tickline_client_udp tickline_script
                 PRIVATE tickline_level tickline_recording tickline_token tickline_http_client
                         tickline_paths fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(tickline_tools_load PRIVATE
    TICKLINE_BUILD="${PROJECT_VERSION}, $<CONFIG>, ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
