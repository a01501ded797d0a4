# run.sh makes its own builds. These are for the compiler's warnings, the linter and Windows' check.
add_library(tickline_same_bits OBJECT main.cpp collision.cpp)
tickline_compile_rules(tickline_same_bits -O0 -Wconversion)
target_link_libraries(tickline_same_bits PRIVATE tickline_sim)

tickline_program(tickline-fold fold.cpp tickline_ctf tickline_import)
set_target_properties(tickline-fold PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
