# `cpack --config build/CPackConfig.cmake` makes tickline-server and tickline-client as .deb files.
if(NOT PROJECT_IS_TOP_LEVEL OR NOT TICKLINE_INSTALL)
    return()
endif()

# The service's files have fixed places, so a plain `cmake --install` leaves them out.
install(FILES packaging/tickline.service DESTINATION lib/systemd/system
        COMPONENT service EXCLUDE_FROM_ALL)
install(FILES packaging/tickline.toml DESTINATION /etc/tickline COMPONENT service EXCLUDE_FROM_ALL)
install(FILES LICENSE DESTINATION share/doc/tickline-server RENAME copyright
        COMPONENT service EXCLUDE_FROM_ALL)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Tickline project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_COMPONENTS_ALL server service)
set(CPACK_COMPONENT_SERVER_GROUP server)
set(CPACK_COMPONENT_SERVICE_GROUP server)
set(CPACK_DEBIAN_SERVER_DESCRIPTION "The server and its tools, the levels and the art.")
set(CPACK_DEBIAN_SERVER_PACKAGE_DEPENDS passwd)
foreach(file conffiles postinst prerm postrm)
    list(APPEND CPACK_DEBIAN_SERVER_PACKAGE_CONTROL_EXTRA ${PROJECT_SOURCE_DIR}/packaging/${file})
endforeach()

if(TARGET tickline-client)
    list(APPEND CPACK_COMPONENTS_ALL client)
    set(CPACK_DEBIAN_CLIENT_DESCRIPTION "The desktop client.")
    # For the art, which the server also hands to browsers.
    set(CPACK_DEBIAN_CLIENT_PACKAGE_DEPENDS "tickline-server (= ${PROJECT_VERSION})")
endif()

include(CPack)
