if(TICKLINE_BENCH)
    add_custom_target(tickline_bench)
    add_dependencies(tickline_bench tickline tickline-bench-peer tickline-bench-micro)
endif()
