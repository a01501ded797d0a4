tickline_program(flood main.cpp tickline_channel tickline_client_socket tickline_server_socket fmt::fmt)
set_target_properties(flood PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
