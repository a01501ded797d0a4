cmake_minimum_required(VERSION 3.25)
project(sumo LANGUAGES CXX)

set(TICKLINE_SOURCE "" CACHE PATH "Tickline's sources, to build them instead of using the package")
if(TICKLINE_SOURCE)
    include(FetchContent)
    FetchContent_Declare(tickline SOURCE_DIR ${TICKLINE_SOURCE})
    FetchContent_MakeAvailable(tickline)
else()
    find_package(tickline 0.1 REQUIRED COMPONENTS game OPTIONAL_COMPONENTS window)
endif()

add_executable(sumo server.cpp)
target_link_libraries(sumo PRIVATE tickline::commands)
set(programs sumo)

if(TARGET tickline::window)
    add_executable(sumo-client client.cpp)
    target_link_libraries(sumo-client PRIVATE tickline::window)
    list(APPEND programs sumo-client)
endif()

tickline_resources(PROGRAMS ${programs} LEVELS levels ASSETS assets)

enable_testing()
add_executable(sumo-test test.cpp)
target_link_libraries(sumo-test PRIVATE tickline::testing)
add_test(NAME determinism COMMAND sumo-test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
