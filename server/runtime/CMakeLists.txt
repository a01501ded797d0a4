tickline_library(server_runtime COLD PUBLIC tickline_server_core tickline_shell
                 PRIVATE tickline_level spdlog::spdlog Boost::headers nlohmann_json::nlohmann_json)
