add_library(slow_disk MODULE slow_disk.cpp)
tickline_compile_rules(slow_disk -fno-sanitize=all)
target_link_options(slow_disk PRIVATE -fno-sanitize=all)
