tickline_test(end_to_end tickline_client_udp tickline_http_client nlohmann_json::nlohmann_json)
add_dependencies(test_end_to_end tickline flood tickline-drift slow_disk)
target_compile_definitions(test_end_to_end PRIVATE SLOW_DISK="$<TARGET_FILE:slow_disk>")
add_test(NAME promtool COMMAND test_end_to_end [promtool])
set_tests_properties(promtool PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 LABELS once)

# Debian's own interpreter, which is the one that sees Debian's Python packages.
find_program(TICKLINE_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME backend COMMAND ${TICKLINE_SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/backend_test.py)
set_tests_properties(backend PROPERTIES TIMEOUT 300 ENVIRONMENT TICKLINE=$<TARGET_FILE:tickline>)

# Each makes namespaces of its own, and is skipped where that is not allowed.
foreach(script full_disk upgrade)
    add_test(NAME ${script} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh $<TARGET_FILE:tickline>)
    set_tests_properties(${script} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()

if(NOT TICKLINE_SANITIZE)
    add_test(NAME deb COMMAND ${TICKLINE_SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/package_test.py
                              ${CMAKE_CPACK_COMMAND} ${PROJECT_BINARY_DIR})
    set_tests_properties(deb PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77)
endif()
