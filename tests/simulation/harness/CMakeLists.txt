# Optimised like the product, unlike the suites that use it.
tickline_folder_sources(sources)
add_library(tickline_simulation STATIC ${sources})
tickline_compile_rules(tickline_simulation -Wconversion)
target_link_libraries(tickline_simulation
                      PUBLIC tickline_client tickline_cluster tickline_journal_rig
                      PRIVATE tickline_platformer tickline_ship tickline_ctf tickline_import
                              tickline_test_support fmt::fmt nlohmann_json::nlohmann_json)

find_package(CLI11 REQUIRED)
tickline_program(tickline-soak main.cpp tickline_simulation CLI11::CLI11 fmt::fmt)
