# tickline_add_game(NAME SOURCES files... [LEVELS folder [ASSETS folder]]
#                   [LIBRARIES targets...] [INCLUDES folders...] [DEFINITIONS X...])
#
# Makes all the programs of the games that tickline::program_games() names. docs/game-reference.md
# lists the targets. LIBRARIES are the project's own: their sources are compiled for each platform.
include(${CMAKE_CURRENT_LIST_DIR}/resources.cmake)

function(tickline_add_game name)
    cmake_parse_arguments(arg "" "LEVELS;ASSETS" "SOURCES;LIBRARIES;INCLUDES;DEFINITIONS" ${ARGN})
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES OR (arg_ASSETS AND NOT arg_LEVELS))
        message(FATAL_ERROR "usage: tickline_add_game(NAME SOURCES files... "
                            "[LEVELS folder [ASSETS folder]] [LIBRARIES targets...] "
                            "[INCLUDES folders...] [DEFINITIONS X...])")
    endif()
    set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    set(share ${PROJECT_BINARY_DIR}/share/tickline)

    find_package(fmt REQUIRED)
    add_library(${name}_rules STATIC ${arg_SOURCES})
    target_link_libraries(${name}_rules PUBLIC tickline::game ${arg_LIBRARIES} PRIVATE fmt::fmt)
    target_include_directories(${name}_rules PUBLIC ${arg_INCLUDES})
    target_compile_definitions(${name}_rules PUBLIC ${arg_DEFINITIONS})
    set_target_properties(${name}_rules ${arg_LIBRARIES} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    tickline_portable_sources(sources includes ${name}_rules ${arg_LIBRARIES})

    add_executable(${name} ${here}/main/server.cpp)
    target_link_libraries(${name} PRIVATE ${name}_rules tickline::commands)
    set(programs ${name})
    if(TARGET tickline::window)
        add_executable(${name}-client ${here}/main/window.cpp)
        target_link_libraries(${name}-client PRIVATE ${name}_rules tickline::window)
        list(APPEND programs ${name}-client)
    endif()
    tickline_add_c_library(${name})
    if(COMMAND tickline_wasm_module)
        tickline_wasm_module(${name}_module OUTPUT ${share}/game.wasm.gz SOURCES ${sources}
                             INCLUDES ${includes} DEFINITIONS ${arg_DEFINITIONS})
    endif()
    if(TARGET ${name}_module)
        add_dependencies(${name} ${name}_module)
    endif()
    tickline_add_windows_zip(${name} "${sources}" "${includes}" "${arg_DEFINITIONS}")

    if(arg_LEVELS)
        tickline_resources(PROGRAMS ${programs} LEVELS ${arg_LEVELS} ASSETS ${arg_ASSETS})
        install(TARGETS ${name}_client_c LIBRARY DESTINATION lib)
        if(TARGET ${name}_module)
            install(FILES ${share}/game.wasm.gz DESTINATION lib/${PROJECT_NAME}/share/tickline)
        endif()
    endif()
endfunction()

# The C++ sources of these targets and their own include folders, for another compiler.
function(tickline_portable_sources sources_out includes_out)
    set(sources)
    set(includes)
    foreach(target ${ARGN})
        get_target_property(imported ${target} IMPORTED)
        if(imported)
            message(FATAL_ERROR "tickline_add_game: ${target} is prebuilt, and so cannot be "
                                "compiled for browsers and Windows")
        endif()
        get_target_property(folder ${target} SOURCE_DIR)
        get_property(files TARGET ${target} PROPERTY SOURCES)
        list(FILTER files INCLUDE REGEX "\\.(cpp|cc|cxx)$")
        foreach(file ${files})
            get_filename_component(file ${file} ABSOLUTE BASE_DIR ${folder})
            list(APPEND sources ${file})
        endforeach()
        foreach(property INCLUDE_DIRECTORIES INTERFACE_INCLUDE_DIRECTORIES)
            get_property(folders TARGET ${target} PROPERTY ${property})
            string(GENEX_STRIP "${folders}" folders)
            list(APPEND includes ${folders})
        endforeach()
    endforeach()
    list(REMOVE_DUPLICATES includes)
    set(${sources_out} ${sources} PARENT_SCOPE)
    set(${includes_out} ${includes} PARENT_SCOPE)
endfunction()

function(tickline_add_c_library name)
    set(target ${name}_client_c)
    get_property(engine GLOBAL PROPERTY tickline_engine_sources)
    set(exports ${engine}/client/c/exports.map)
    add_library(${target} SHARED ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/main/library.cpp)
    target_link_libraries(${target} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,tickline::c_api>
                          ${name}_rules)
    target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${engine}/client/c/include>)
    # Hidden visibility alone would still export the standard library's templates. The library is
    # never unloaded, since a name's lookup may outlive its client.
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:-z,nodelete)
    # The soname changes only if the interface breaks, whatever the project's version is.
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} SOVERSION 1
                          LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>
                          LINK_DEPENDS ${exports})
endfunction()

# The target NAME-windows, which is built only when asked for, in a project of its own.
function(tickline_add_windows_zip name sources includes definitions)
    get_property(engine GLOBAL PROPERTY tickline_engine_sources)
    get_property(generated GLOBAL PROPERTY tickline_engine_generated)
    get_property(version GLOBAL PROPERTY tickline_version)
    set(work ${PROJECT_BINARY_DIR}/${name}-windows)
    set(share ${PROJECT_BINARY_DIR}/share/tickline)
    set(zip ${work}.zip)
    set(unity ${CMAKE_UNITY_BUILD})
    set(settings)
    foreach(key name sources includes definitions engine generated version share zip unity)
        string(APPEND settings "set(${key} [==[${${key}}]==] CACHE INTERNAL \"\")\n")
    endforeach()
    file(GENERATE OUTPUT ${work}.cmake CONTENT "${settings}")
    add_custom_target(${name}-windows
        COMMAND bash ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/windows/build.sh ${work}.cmake ${work}.dir
        USES_TERMINAL VERBATIM)
    if(TARGET tickline_schemas)
        add_dependencies(${name}-windows tickline_schemas)
    endif()
endfunction()
