tickline_library(web COLD PUBLIC tickline_http
                 PRIVATE Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog tickline_udp
                         PkgConfig::uriparser)
