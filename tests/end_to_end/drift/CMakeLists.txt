tickline_program(tickline-drift main.cpp tickline_commands tickline_journal_rig)
set_target_properties(tickline-drift PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
