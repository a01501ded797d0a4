file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tickline-fuzz-seeds ${sources})
tickline_compile_rules(tickline-fuzz-seeds -O0 -Wno-missing-field-initializers)
target_link_libraries(tickline-fuzz-seeds PRIVATE tickline_channel tickline_test_support)
set_target_properties(tickline-fuzz-seeds PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
