# Debian's own interpreter, which is the one that sees Debian's Python packages.
find_program(TICKLINE_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME reference_agones
         COMMAND ${TICKLINE_SYSTEM_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/manifests_test.py)
set_tests_properties(reference_agones PROPERTIES SKIP_RETURN_CODE 77
                     ENVIRONMENT TICKLINE_REFERENCE_DIR=${TICKLINE_REFERENCE_DIR})
