# The engine's part of every browser module, as one WebAssembly object.

include(${PROJECT_SOURCE_DIR}/cmake/wasm.cmake)
if(NOT TICKLINE_WASM_CXX)
    message(FATAL_ERROR "The players' page needs clang++-19 for WebAssembly: see docs/web.md")
endif()

# Whole folders: the linker drops what no module calls.
set(patterns)
foreach(folder base base/toml sim sim/level protocol protocol/snapshot protocol/channel
               recording client)
    list(APPEND patterns ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
endforeach()
file(GLOB sources CONFIGURE_DEPENDS ${patterns} page_*.cpp)

set(kit ${PROJECT_BINARY_DIR}/wasm)
file(COPY exports.txt imports.txt prelude.hpp DESTINATION ${kit})
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS exports.txt imports.txt prelude.hpp)
set_property(GLOBAL PROPERTY tickline_wasm_kit ${kit})
set_property(GLOBAL PROPERTY tickline_wasm_includes
             ${PROJECT_SOURCE_DIR}/base/include ${PROJECT_SOURCE_DIR}/sim/include)

set(CMAKE_UNITY_BUILD ON)
tickline_wasm_objects(objects engine "${sources}" -I${PROJECT_SOURCE_DIR}
                      -isystem ${PROJECT_BINARY_DIR}/generated)
add_custom_command(
    OUTPUT ${kit}/engine.o
    COMMAND ${TICKLINE_WASM_CXX} --target=wasm32-wasi -nostdlib -Wl,--relocatable ${objects}
            -o ${kit}/engine.o
    DEPENDS ${objects}
    COMMENT "Linking the engine for WebAssembly")
add_custom_target(tickline_wasm_engine DEPENDS ${kit}/engine.o)
add_dependencies(tickline_wasm_engine tickline_schemas)

tickline_wasm_module(tickline_core_module SOURCES no_games.cpp
                     OUTPUT ${PROJECT_BINARY_DIR}/share/tickline/web/core.wasm.gz)

if(TICKLINE_INSTALL)
    include(GNUInstallDirs)
    install(DIRECTORY ${kit} DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/tickline COMPONENT dev)
    install(FILES ${PROJECT_SOURCE_DIR}/cmake/wasm.cmake
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/tickline COMPONENT dev)
endif()

# For the native compiler's warnings and the linter.
if(TICKLINE_TESTS)
    add_library(tickline_wasm_check OBJECT page_client.cpp page_messages.cpp page_replay.cpp
                no_games.cpp)
    tickline_compile_rules(tickline_wasm_check -O0 -Wconversion)
    target_link_libraries(tickline_wasm_check PRIVATE tickline_client tickline_recording)
endif()
