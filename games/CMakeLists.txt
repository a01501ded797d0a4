# The bundled games, and the stock programs that are made of them.

set(resources ${PROJECT_BINARY_DIR}/share/tickline)
file(REMOVE_RECURSE ${resources}/levels)
file(MAKE_DIRECTORY ${resources}/levels)

# A game sees the public headers and its own folder, as anyone's game does.
function(tickline_bundled_game name)
    tickline_library(${name} PUBLIC tickline_game PRIVATE fmt::fmt)
    set_target_properties(tickline_${name} PROPERTIES TICKLINE_SEES_ENGINE OFF)
    # The build tree is laid out like an installation, so that both find their files the same way.
    file(GLOB levels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} levels/*)
    foreach(level ${levels})
        file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${level} ${resources}/${level} SYMBOLIC)
    endforeach()
    if(TICKLINE_INSTALL)
        install(DIRECTORY levels DESTINATION share/tickline COMPONENT server)
    endif()
endfunction()

add_subdirectory(platformer)
add_subdirectory(ship)
add_subdirectory(ctf)
file(GLOB art CONFIGURE_DEPENDS */assets)
tickline_lay_assets(${resources}/assets ${PROJECT_SOURCE_DIR}/render-client/assets ${art})

tickline_add_game(tickline SOURCES bundled.cpp LIBRARIES tickline_platformer tickline_ship
                  tickline_ctf)
foreach(target tickline_rules tickline tickline-client)
    if(TARGET ${target})
        tickline_compile_rules(${target} -Wconversion)
    endif()
endforeach()
add_library(tickline::client_c ALIAS tickline_client_c)
set_target_properties(tickline_client_c PROPERTIES EXPORT_NAME client_c)
