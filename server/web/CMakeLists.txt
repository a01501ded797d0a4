tickline_library(web COLD PUBLIC tickline_cluster tickline_http tickline_recording tickline_workers
                 PRIVATE Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog tickline_net
                         PkgConfig::uriparser PkgConfig::zlib)
