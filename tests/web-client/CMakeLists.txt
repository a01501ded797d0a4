if(NOT TARGET tickline_page)
    return()
endif()
find_program(TICKLINE_NODE node REQUIRED)

tickline_program(tickline-test-walker main.cpp tickline_client_udp fmt::fmt)
tickline_program(tickline-test-next "next_release/main.cpp;next_release/games.cpp"
                 tickline_commands tickline_ship)
tickline_program(tickline-test-atlas
                 "atlas/main.cpp;${PROJECT_SOURCE_DIR}/client/wasm/page_messages.cpp"
                 tickline_client tickline_import)
target_compile_options(tickline-test-atlas PRIVATE -O0)
set_target_properties(tickline-test-walker tickline-test-next tickline-test-atlas PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
file(GLOB ship CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/games/ship/*.cpp)
tickline_wasm_module(tickline_next_module OUTPUT ${PROJECT_BINARY_DIR}/tests/bin/next.wasm.gz
                     SOURCES next_release/games.cpp ${ship} INCLUDES ${PROJECT_SOURCE_DIR})

# Like the page's sources, these are compiled as a copy beside its packages.
set(work ${PROJECT_BINARY_DIR}/web-client)
file(GLOB sources CONFIGURE_DEPENDS *.ts *.json)
add_custom_command(
    OUTPUT ${work}/tests/out/unit.js ${work}/tests/out/browser.js
    COMMAND ${CMAKE_COMMAND} -E rm -rf tests
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR} tests
    COMMAND node_modules/.bin/tsc -p tests
    COMMAND node_modules/.bin/esbuild tests/unit.ts tests/browser.ts tests/seek_times.ts --bundle
            --platform=node --format=esm --external:puppeteer-core --log-level=warning
            --outdir=tests/out
    COMMAND node_modules/.bin/esbuild tests/easel.ts --bundle --log-level=warning --outdir=tests/out
    DEPENDS ${sources} ${PROJECT_BINARY_DIR}/share/tickline/web/main.js
    WORKING_DIRECTORY ${work}
    COMMENT "Building the page's tests")
add_custom_target(tickline_page_tests DEPENDS ${work}/tests/out/unit.js)
add_dependencies(tickline_page_tests tickline_page_script)
add_custom_target(test_page ALL)
add_dependencies(test_page tickline_page_tests tickline_page tickline tickline_module
                 tickline-test-walker tickline-test-next tickline-test-atlas tickline_next_module)

add_custom_target(tickline_eslint
    COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/web-client/eslint.config.js .
    COMMAND node_modules/.bin/eslint --max-warnings 0 src/**/*.ts tests/*.ts
    WORKING_DIRECTORY ${work}
    VERBATIM)
add_dependencies(tickline_eslint tickline_page_tests)

set(places TICKLINE_TEST_BUILD=${PROJECT_BINARY_DIR} TICKLINE_TEST_SOURCE=${PROJECT_SOURCE_DIR})
add_custom_target(seek_times USES_TERMINAL
    COMMAND ${CMAKE_COMMAND} -E env ${places} ${TICKLINE_NODE} ${work}/tests/out/seek_times.js)
add_dependencies(seek_times test_page tickline-test-hour)

add_test(NAME page_unit COMMAND ${TICKLINE_NODE} ${work}/tests/out/unit.js)
foreach(browser chromium firefox)
    add_test(NAME page_${browser} COMMAND ${TICKLINE_NODE} ${work}/tests/out/browser.js ${browser})
endforeach()
set_tests_properties(page_unit page_chromium page_firefox PROPERTIES LABELS once TIMEOUT 900
                     ENVIRONMENT "${places}")
set_tests_properties(page_chromium page_firefox PROPERTIES PROCESSORS 2)
