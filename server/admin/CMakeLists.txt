pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)

tickline_library(admin COLD PUBLIC tickline_http tickline_workers tickline_cluster
                                   nlohmann_json::nlohmann_json
                 PRIVATE tickline_token spdlog::spdlog PkgConfig::prometheus
                         PkgConfig::sodium)
