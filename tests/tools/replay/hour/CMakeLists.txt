tickline_program(tickline-test-hour main.cpp tickline_rules tickline_import tickline_recording)
set_target_properties(tickline-test-hour PROPERTIES EXCLUDE_FROM_ALL ON
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
