find_package(CLI11 REQUIRED)
tickline_library(tools_cli COLD PRIVATE tickline_level fmt::fmt CLI11::CLI11)
target_compile_definitions(tickline_tools_cli PRIVATE TICKLINE_VERSION="${PROJECT_VERSION}")
