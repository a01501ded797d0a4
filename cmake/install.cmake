# What `cmake --install` puts where. Components:
#   server  bin/tickline, the levels and the art
#   client  bin/tickline-client
#   dev     headers, libraries and the CMake package

if(NOT TICKLINE_INSTALL)
    return()
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Programs look for ../share/tickline beside their own folder, so these two places are fixed.
install(TARGETS tickline DESTINATION bin COMPONENT server)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/tickline/assets DESTINATION share/tickline
        COMPONENT server)
if(TARGET tickline-client)
    install(TARGETS tickline-client DESTINATION bin COMPONENT client)
endif()

if(TARGET tickline_module)
    install(FILES ${PROJECT_BINARY_DIR}/share/tickline/game.wasm.gz DESTINATION share/tickline
            COMPONENT server)
endif()

get_property(libraries GLOBAL PROPERTY tickline_libraries)
get_property(includes GLOBAL PROPERTY tickline_includes)
install(DIRECTORY ${includes} TYPE INCLUDE COMPONENT dev)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/tickline)

# Exports one part of the package, with a file that finds what its static libraries link to.
function(tickline_export part)
    install(TARGETS ${ARGN} EXPORT tickline-${part}-targets COMPONENT dev
            ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/tickline COMPONENT dev
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT tickline-${part}-targets NAMESPACE tickline:: DESTINATION ${package_dir}
            COMPONENT dev)

    set(lines)
    foreach(library ${ARGN})
        get_target_property(links ${library} INTERFACE_LINK_LIBRARIES)
        string(REGEX MATCHALL "[A-Za-z0-9_-]+::[A-Za-z0-9_-]+|sfml-[a-z]+" links "${links}")
        foreach(link ${links})
            if(link MATCHES "^PkgConfig::(.+)")
                list(APPEND lines
                     "tickline_find_module(${CMAKE_MATCH_1} ${${CMAKE_MATCH_1}_MODULE_NAME})")
            elseif(link MATCHES "^sfml-")
                list(APPEND lines "find_dependency(SFML 2.5 COMPONENTS graphics audio)")
            elseif(link MATCHES "^flatbuffers::")
                list(APPEND lines
                     "find_dependency(FlatBuffers NAMES FlatBuffers flatbuffers Flatbuffers)")
            elseif(link MATCHES "^Boost::")
                list(APPEND lines "find_dependency(Boost CONFIG)")
            elseif(link MATCHES "^(.+)::")
                list(APPEND lines "find_dependency(${CMAKE_MATCH_1})")
            endif()
        endforeach()
    endforeach()
    list(REMOVE_DUPLICATES lines)
    list(APPEND lines "include(\${CMAKE_CURRENT_LIST_DIR}/tickline-${part}-targets.cmake)\n")
    list(JOIN lines "\n" text)
    set(file ${PROJECT_BINARY_DIR}/package/tickline-${part}.cmake)
    file(GENERATE OUTPUT ${file} CONTENT "${text}")
    install(FILES ${file} DESTINATION ${package_dir} COMPONENT dev)
endfunction()

list(REMOVE_ITEM libraries tickline_window tickline_platformer tickline_ship tickline_ctf)
tickline_export(game tickline_game ${libraries})
foreach(part window client_c)
    if(TARGET tickline_${part})
        tickline_export(${part} tickline_${part})
    endif()
endforeach()

# All that gets installed, without the tests.
add_custom_target(tickline_sdk)
foreach(target ${libraries} tickline tickline-client tickline_client_c tickline_page)
    if(TARGET ${target})
        add_dependencies(tickline_sdk ${target})
    endif()
endforeach()

configure_package_config_file(cmake/tickline-config.cmake.in package/tickline-config.cmake
                              INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(package/tickline-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/tickline-config.cmake
              ${PROJECT_BINARY_DIR}/package/tickline-config-version.cmake cmake/resources.cmake
              cmake/game.cmake
        DESTINATION ${package_dir} COMPONENT dev)
install(DIRECTORY cmake/main cmake/windows DESTINATION ${package_dir} COMPONENT dev)

# A game's build compiles the client's side again, for Windows.
include(cmake/windows/folders.cmake)
foreach(folder ${tickline_client_folders})
    file(GLOB files CONFIGURE_DEPENDS ${folder}/*pp ${folder}/*.map)
    file(GLOB folders LIST_DIRECTORIES ON ${folder}/include ${folder}/windows)
    install(FILES ${files} DESTINATION ${package_dir}/engine/${folder} COMPONENT dev)
    install(DIRECTORY ${folders} DESTINATION ${package_dir}/engine/${folder} COMPONENT dev)
endforeach()
install(FILES LICENSE DESTINATION ${package_dir}/engine COMPONENT dev)
install(DIRECTORY ${PROJECT_BINARY_DIR}/generated DESTINATION ${package_dir}/engine COMPONENT dev)
