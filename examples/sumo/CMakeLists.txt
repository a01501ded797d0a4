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

tickline_add_game(sumo SOURCES games.cpp LEVELS levels ASSETS assets)

enable_testing()
add_executable(sumo-test test.cpp)
target_link_libraries(sumo-test PRIVATE sumo_rules tickline::testing)
add_test(NAME determinism COMMAND sumo-test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
