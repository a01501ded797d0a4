tickline_folder_sources(sources)
add_library(tickline_client_c SHARED ${sources})
tickline_compile_rules(tickline_client_c -Wconversion)
target_link_libraries(tickline_client_c PRIVATE tickline_client_udp)
target_include_directories(tickline_client_c PUBLIC
                           $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_property(GLOBAL APPEND PROPERTY tickline_includes ${CMAKE_CURRENT_SOURCE_DIR}/include/)

# The soname changes only if the interface breaks, whatever the project's version is.
set_target_properties(tickline_client_c PROPERTIES OUTPUT_NAME tickline SOVERSION 1
                      INTERFACE_COMPILE_FEATURES "")
# Hidden visibility alone would still export the standard library's templates.
if(NOT APPLE)
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(tickline_client_c PRIVATE LINKER:--version-script=${exports})
    set_target_properties(tickline_client_c PROPERTIES LINK_DEPENDS ${exports})
endif()
