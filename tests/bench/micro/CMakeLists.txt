if(TICKLINE_BENCH)
    find_package(benchmark REQUIRED)
    tickline_folder_sources(sources)
    add_executable(tickline-bench-micro ${sources})
    tickline_compile_rules(tickline-bench-micro)
    target_compile_definitions(tickline-bench-micro PRIVATE LEVELS="${PROJECT_BINARY_DIR}/share/tickline/levels/")
    target_link_libraries(tickline-bench-micro PRIVATE
                          tickline_channel tickline_import tickline_platformer tickline_ship
                          tickline_snapshot benchmark::benchmark_main)
endif()
