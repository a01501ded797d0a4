cmake_minimum_required(VERSION 3.25)

set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_CXX_FLAGS_RELEASE -O2 CACHE STRING "")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# All sources as one: the headers are then read once, which is most of a small game's build.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

project(mygame LANGUAGES CXX)
include(tickline.cmake)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
tickline_add_game(mygame SOURCES ${sources} INCLUDES ${PROJECT_SOURCE_DIR}
                  LEVELS levels ASSETS assets)
target_compile_options(mygame_rules PRIVATE -Wall -Wextra)
if(TARGET tickline_page)
    add_dependencies(mygame tickline_page)
endif()

enable_testing()
add_executable(mygame-test tests/game_test.cpp)
target_link_libraries(mygame-test PRIVATE mygame_rules tickline::testing)
add_test(NAME game COMMAND mygame-test WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
