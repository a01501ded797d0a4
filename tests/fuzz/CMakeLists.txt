tickline_folder_sources(sources)

set(channel_needs tickline_channel)
set(snapshot_needs tickline_snapshot tickline_test_support)
set(map_needs tickline_import tickline_test_support)
set(script_needs tickline_script)
set(games tickline_import tickline_platformer tickline_ship tickline_test_support)
set(recording_needs tickline_recording ${games})
set(server_needs tickline_rooms ${games})
set(client_needs tickline_client ${server_needs})

if(NOT TICKLINE_FUZZ)
    # Only compiled, so that they keep up with the code. A unity build renames each entry point.
    add_library(tickline_fuzz_sources OBJECT ${sources})
    tickline_compile_rules(tickline_fuzz_sources -O0 -Wno-missing-field-initializers)
    target_link_libraries(tickline_fuzz_sources PRIVATE
                          ${client_needs} ${recording_needs} ${script_needs})
    set_target_properties(tickline_fuzz_sources PROPERTIES
                          UNITY_BUILD_UNIQUE_ID LLVMFuzzerTestOneInput)
    return()
endif()

# One program for each source. The first word of its name picks its libraries.
add_custom_target(tickline_fuzzers)
add_dependencies(tickline_fuzzers tickline-fuzz-seeds)
foreach(source ${sources})
    get_filename_component(name ${source} NAME_WE)
    string(REGEX MATCH "^[a-z]+" subject ${name})
    add_executable(fuzz_${name} ${source})
    tickline_compile_rules(fuzz_${name} ${tickline_coverage} -O0 -Wno-missing-field-initializers)
    target_link_libraries(fuzz_${name} PRIVATE ${${subject}_needs})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    set_target_properties(fuzz_${name} PROPERTIES OUTPUT_NAME ${name}
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/fuzzers)
    add_dependencies(tickline_fuzzers fuzz_${name})
endforeach()
