# It makes namespaces of its own, and is skipped where that is not allowed.
find_program(TICKLINE_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME cluster_end_to_end
         COMMAND ${TICKLINE_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/cluster_test.py
                 $<TARGET_FILE:tickline>)
set_tests_properties(cluster_end_to_end PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77 LABELS once)
