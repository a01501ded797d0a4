tickline_folder_sources(sources)
add_library(tickline_test_support STATIC ${sources})
tickline_compile_rules(tickline_test_support -O0)
target_link_libraries(tickline_test_support PUBLIC tickline_sim)
set_source_files_properties(files.cpp PROPERTIES COMPILE_DEFINITIONS
    "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BINARY_DIR=\"${PROJECT_BINARY_DIR}\";REFERENCE_DIR=\"${TICKLINE_REFERENCE_DIR}\"")
