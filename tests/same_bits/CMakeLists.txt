# run.sh makes its own builds. This one is for the compiler's warnings and the linter.
add_library(tickline_same_bits OBJECT main.cpp collision.cpp fold.cpp)
tickline_compile_rules(tickline_same_bits -O0 -Wconversion)
target_link_libraries(tickline_same_bits PRIVATE tickline_sim)
set_source_files_properties(fold.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
