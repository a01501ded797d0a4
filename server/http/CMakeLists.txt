pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)
pkg_check_modules(uriparser REQUIRED IMPORTED_TARGET GLOBAL liburiparser)

tickline_library(http COLD PUBLIC tickline_server_runtime tickline_journal
                 PRIVATE Boost::headers nlohmann_json::nlohmann_json spdlog::spdlog
                         PkgConfig::prometheus PkgConfig::sodium PkgConfig::uriparser)
