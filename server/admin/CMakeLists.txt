pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)

tickline_library(admin COLD PUBLIC tickline_http tickline_workers tickline_cluster
                 PRIVATE tickline_token nlohmann_json::nlohmann_json spdlog::spdlog PkgConfig::prometheus
                         PkgConfig::sodium)
