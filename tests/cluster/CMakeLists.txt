# Each makes namespaces of its own, and is skipped where that is not allowed.
find_program(TICKLINE_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(suite cluster operator)
    add_test(NAME ${suite}_end_to_end
             COMMAND ${TICKLINE_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/${suite}_test.py
                     $<TARGET_FILE:tickline>)
    set_tests_properties(${suite}_end_to_end PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77 LABELS once)
endforeach()
