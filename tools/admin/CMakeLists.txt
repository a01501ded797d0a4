tickline_library(tools_admin COLD PUBLIC tickline_cli
                 PRIVATE tickline_http tickline_token tickline_http_client tickline_paths fmt::fmt
                         Boost::headers nlohmann_json::nlohmann_json)
