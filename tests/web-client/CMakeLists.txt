if(NOT TARGET tickline_page)
    return()
endif()
find_program(TICKLINE_NODE node REQUIRED)

tickline_program(tickline-test-walker main.cpp tickline_client_udp fmt::fmt)
set_target_properties(tickline-test-walker PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

# Like the page's sources, these are compiled as a copy beside its packages.
set(work ${PROJECT_BINARY_DIR}/web-client)
file(GLOB sources CONFIGURE_DEPENDS *.ts *.json)
add_custom_command(
    OUTPUT ${work}/tests/out/unit.js ${work}/tests/out/browser.js
    COMMAND ${CMAKE_COMMAND} -E rm -rf tests
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR} tests
    COMMAND node_modules/.bin/tsc -p tests
    COMMAND node_modules/.bin/esbuild tests/unit.ts tests/browser.ts --bundle --platform=node
            --format=esm --external:playwright-core --log-level=warning --outdir=tests/out
    COMMAND node_modules/.bin/esbuild tests/easel.ts --bundle --log-level=warning --outdir=tests/out
    DEPENDS ${sources} ${PROJECT_BINARY_DIR}/share/tickline/web/main.js
    WORKING_DIRECTORY ${work}
    COMMENT "Building the page's tests")
add_custom_target(test_page ALL DEPENDS ${work}/tests/out/unit.js)
add_dependencies(test_page tickline_page tickline tickline-test-walker)

foreach(suite unit browser)
    add_test(NAME page_${suite} COMMAND ${TICKLINE_NODE} ${work}/tests/out/${suite}.js)
    set_tests_properties(page_${suite} PROPERTIES LABELS once TIMEOUT 900 ENVIRONMENT
        "TICKLINE_TEST_SOURCE=${PROJECT_SOURCE_DIR};TICKLINE_TEST_BUILD=${PROJECT_BINARY_DIR}")
endforeach()
