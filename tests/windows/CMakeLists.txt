# The Linux side of check.sh's comparison.
add_executable(tickline-hashes EXCLUDE_FROM_ALL $<TARGET_OBJECTS:tickline_same_bits>)
target_link_libraries(tickline-hashes PRIVATE tickline_rules tickline_script)
add_dependencies(tickline-hashes tickline-fold)
set_target_properties(tickline-hashes PROPERTIES LINKER_LANGUAGE CXX
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
