cmake_minimum_required(VERSION 3.25)
project(walker LANGUAGES C)

find_package(tickline REQUIRED COMPONENTS client_c)
add_executable(walker walker.c)
target_link_libraries(walker PRIVATE tickline::client_c)
