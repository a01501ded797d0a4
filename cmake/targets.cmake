# One folder is one target, made of the sources that lie directly in it.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

function(tickline_folder_sources out)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    set(${out} ${sources} PARENT_SCOPE)
endfunction()

function(tickline_compile_rules target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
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
    tickline_compile_rules(${target} -Wconversion $<$<BOOL:${arg_COLD}>:${lightly}>)
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
        target_include_directories(${target} PUBLIC
                                   $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
        set_property(GLOBAL APPEND PROPERTY tickline_includes ${CMAKE_CURRENT_SOURCE_DIR}/include/)
    endif()
    set_property(GLOBAL APPEND PROPERTY tickline_libraries ${target})
endfunction()

# tickline_program(NAME deps...) makes a program of the folder's main.cpp.
function(tickline_program name)
    add_executable(${name} main.cpp)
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
