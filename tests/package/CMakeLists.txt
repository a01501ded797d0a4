if(NOT TICKLINE_CLIENT OR NOT TICKLINE_INSTALL OR TICKLINE_SANITIZE)
    return()
endif()
find_package(SFML 2.5 REQUIRED COMPONENTS graphics)
tickline_test(package tickline_client_c sfml-graphics)
target_compile_definitions(test_package PRIVATE CMAKE="${CMAKE_COMMAND}"
                           CXX="${CMAKE_CXX_COMPILER}" PREFIX_PATH="${CMAKE_PREFIX_PATH}"
                           SFML_DIR="${SFML_DIR}")
add_dependencies(test_package tickline_sdk)
set_tests_properties(package PROPERTIES LABELS once)
