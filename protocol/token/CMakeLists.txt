find_package(cpp-jwt CONFIG REQUIRED)
tickline_library(token COLD PRIVATE cpp-jwt::cpp-jwt nlohmann_json::nlohmann_json PkgConfig::sodium)
