find_package(CLI11 REQUIRED)
tickline_library(cli COLD PRIVATE tickline_toml fmt::fmt CLI11::CLI11)
target_compile_definitions(tickline_cli PRIVATE TICKLINE_VERSION="${PROJECT_VERSION}")
