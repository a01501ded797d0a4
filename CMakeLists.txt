cmake_minimum_required(VERSION 3.25)
project(tickline VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Deterministic, authoritative 60 Hz game server")

option(TICKLINE_CLIENT "Build the SFML client" ${PROJECT_IS_TOP_LEVEL})
option(TICKLINE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TICKLINE_INSTALL "Add Tickline's files to the installation" ${PROJECT_IS_TOP_LEVEL})
option(TICKLINE_BENCH "Build the benchmarks" OFF)
option(TICKLINE_FUZZ "Build the fuzzers, which need clang and TICKLINE_SANITIZE" OFF)
option(TICKLINE_WERROR "Treat warnings as errors" OFF)
set(TICKLINE_SANITIZE "" CACHE STRING "A value for -fsanitize=")
set(TICKLINE_REFERENCE_DIR "" CACHE PATH
    "Third-party traces, levels and vectors; the tests that need them are skipped without it")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # g++ takes the sources that a unity file includes for headers.
    add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-subobject-linkage>)
endif()

include(cmake/platform.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# A folder links only to those before it.
foreach(folder
        base base/toml base/cli base/paths
        sim sim/level sim/import sim/script sim/testing
        protocol protocol/snapshot protocol/channel protocol/token protocol/art
        recording
        net net/client net/xdp net/server net/http_client
        client client/udp client/art client/c
        server/art server/rooms server/workers server/journal server/move server/cluster
        server/etcd server/http server/admin server/web server/agones server/serve
        web-client tools/levels tools/load tools/replay tools/admin tools/new tools)
    add_subdirectory(${folder})
endforeach()
if(TICKLINE_CLIENT)
    add_subdirectory(render-client)
endif()
include(cmake/public.cmake)
add_subdirectory(games)
if(TICKLINE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
include(cmake/install.cmake)
include(cmake/package.cmake)
