tickline_program(flood tickline_channel tickline_udp fmt::fmt)
set_target_properties(flood PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
