tickline_program(flood main.cpp tickline_channel tickline_net fmt::fmt)
set_target_properties(flood PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
