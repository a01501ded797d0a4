add_executable(walker ${PROJECT_SOURCE_DIR}/examples/c-client/walker.c)
target_compile_options(walker PRIVATE -std=c11 -pedantic -Wall -Wextra -Wconversion
                       $<$<BOOL:${TICKLINE_WERROR}>:-Werror>)
target_link_libraries(walker PRIVATE tickline_client_c)
set_target_properties(walker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
if(TICKLINE_SANITIZE)
    # The library then needs the C++ half of the sanitizers' runtime.
    set_target_properties(walker PROPERTIES LINKER_LANGUAGE CXX)
endif()

tickline_test(client_c tickline_client_c)
add_dependencies(test_client_c tickline walker)

# Python cannot load a library that is built with a sanitizer.
add_test(NAME client_c_python COMMAND test_client_c [python])
set_tests_properties(client_c_python PROPERTIES LABELS once TIMEOUT 900)
