pkg_check_modules(uriparser REQUIRED IMPORTED_TARGET GLOBAL liburiparser)

tickline_library(http COLD PUBLIC tickline_net
                 PRIVATE Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog
                         PkgConfig::uriparser)
