tickline_library(tools_admin COLD
                 PRIVATE tickline_http tickline_token tickline_tools_http_client
                         tickline_tools_paths fmt::fmt Boost::headers nlohmann_json::nlohmann_json)
