find_package(Catch2 REQUIRED)
set(TICKLINE_IN_TESTS ON)

# tickline_test(NAME deps...) makes the Catch2 program test_NAME of the folder's sources.
function(tickline_test name)
    tickline_folder_sources(sources)
    add_executable(test_${name} ${sources})
    # Catch2's macros are slow to optimise, and the time is spent in the libraries anyway.
    tickline_compile_rules(test_${name} -O0 -Wno-missing-field-initializers)
    target_link_libraries(test_${name} PRIVATE tickline_test_support Catch2::Catch2WithMain ${ARGN})
    set_target_properties(test_${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900 SKIP_RETURN_CODE 77)
    # No test touches the user's own state or cache.
    set(home ${PROJECT_BINARY_DIR}/tests/home)
    set_property(TEST ${name} PROPERTY ENVIRONMENT_MODIFICATION
                 XDG_STATE_HOME=set:${home} XDG_CACHE_HOME=set:${home})
endfunction()

file(GLOB_RECURSE suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(REMOVE_ITEM suites CMakeLists.txt)
foreach(suite ${suites})
    get_filename_component(folder ${suite} DIRECTORY)
    add_subdirectory(${folder})
endforeach()

file(GLOB game_suites CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ../games/*/tests)
foreach(suite ${game_suites})
    add_subdirectory(../${suite} ${suite})
endforeach()
