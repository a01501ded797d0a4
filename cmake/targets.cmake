# One folder is one target, made of the sources that lie directly in it.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(TICKLINE_FUZZ)
    # Edges alone guide the fuzzers, which is cheap enough for the tests to share the build.
    set(tickline_coverage -fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

function(tickline_folder_sources out)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    set(${out} ${sources} PARENT_SCOPE)
endfunction()

# The source tree is on no include path but the tests'. Each target has a tree of links to its own
# folder's headers, which passes to the engine's targets that link to it. So nothing can include
# what it does not link, and a game sees only the headers under include/.
function(tickline_share_headers target)
    set(tree ${PROJECT_BINARY_DIR}/headers/${target})
    file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
    file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.hpp)
    file(REMOVE_RECURSE ${tree})
    file(MAKE_DIRECTORY ${tree}/${folder})
    foreach(header ${headers})
        file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${tree}/${header} SYMBOLIC)
    endforeach()
    target_include_directories(${target} PRIVATE ${tree} INTERFACE
        $<BUILD_INTERFACE:$<$<BOOL:$<TARGET_PROPERTY:TICKLINE_SEES_ENGINE>>:${tree}>>)
endfunction()

function(tickline_compile_rules target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES TICKLINE_SEES_ENGINE ON)
    if(TICKLINE_IN_TESTS)
        target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
    else()
        tickline_share_headers(${target})
    endif()
    target_compile_options(${target} PRIVATE -Wall -Wextra ${ARGN}
                           $<$<BOOL:${TICKLINE_WERROR}>:-Werror>)
endfunction()

# tickline_library(NAME [COLD] [PUBLIC deps...] [PRIVATE deps...]) makes the target tickline_NAME.
# COLD marks code that no tick runs: it is optimised lightly, which halves its build time. Under a
# sanitizer even that takes three times as long to compile as no optimisation.
function(tickline_library name)
    cmake_parse_arguments(arg "COLD" "" "PUBLIC;PRIVATE" ${ARGN})
    set(target tickline_${name})
    tickline_folder_sources(sources)
    add_library(${target} STATIC ${sources})
    set(lightly -Og)
    if(TICKLINE_SANITIZE)
        set(lightly -O0)
    endif()
    tickline_compile_rules(${target} -Wconversion $<$<BOOL:${arg_COLD}>:${lightly}>
                           ${tickline_coverage})
    foreach(link ${arg_PUBLIC} ${arg_PRIVATE})
        if(link MATCHES "^tickline_" AND NOT TARGET ${link} AND NOT TICKLINE_IN_TESTS)
            message(FATAL_ERROR "${target} may not link to ${link}, which is in a later layer")
        endif()
    endforeach()
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(${target} PROPERTIES EXPORT_NAME detail_${name})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
        target_include_directories(${target} PUBLIC
                                   $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
        set_property(GLOBAL APPEND PROPERTY tickline_includes ${CMAKE_CURRENT_SOURCE_DIR}/include/)
    endif()
    if(NOT TICKLINE_IN_TESTS)
        set_property(GLOBAL APPEND PROPERTY tickline_libraries ${target})
    endif()
endfunction()

# tickline_program(NAME SOURCE deps...) makes a program.
function(tickline_program name source)
    add_executable(${name} ${source})
    tickline_compile_rules(${name} -Wconversion)
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

# tickline_schemas(TARGET files...) compiles FlatBuffers schemas. Generated code has to match the
# installed runtime, so none is committed. Include it as "schemas/NAME_generated.h".
add_custom_target(tickline_schemas)
function(tickline_schemas target)
    set(folder ${PROJECT_BINARY_DIR}/generated/schemas)
    foreach(schema ${ARGN})
        get_filename_component(stem ${schema} NAME_WE)
        add_custom_command(
            OUTPUT ${folder}/${stem}_generated.h
            COMMAND flatbuffers::flatc --cpp --scoped-enums --gen-object-api
                    -I ${PROJECT_SOURCE_DIR}/protocol/schemas -o ${folder}
                    ${CMAKE_CURRENT_SOURCE_DIR}/${schema}
            DEPENDS ${ARGN})
        list(APPEND headers ${folder}/${stem}_generated.h)
    endforeach()
    add_custom_target(${target}_schemas DEPENDS ${headers})
    add_dependencies(${target} ${target}_schemas)
    add_dependencies(tickline_schemas ${target}_schemas)
    target_include_directories(${target} SYSTEM PUBLIC
                               $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/generated>)
endfunction()

if(TICKLINE_SANITIZE)
    add_compile_options(-fsanitize=${TICKLINE_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${TICKLINE_SANITIZE})
endif()
