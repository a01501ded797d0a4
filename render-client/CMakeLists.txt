find_package(SFML 2.5 QUIET COMPONENTS graphics audio)
if(NOT SFML_FOUND)
    message(FATAL_ERROR "The window needs SFML 2.5 or 2.6, and cannot work with SFML 3. "
                        "Versions found: [${SFML_CONSIDERED_VERSIONS}]. "
                        "-DTICKLINE_CLIENT=OFF builds all the rest.")
endif()
pkg_check_modules(xcb REQUIRED IMPORTED_TARGET GLOBAL xcb)
find_package(Freetype REQUIRED)
include(font.cmake)

tickline_library(window COLD
    PUBLIC tickline_sim
    PRIVATE tickline_client_udp tickline_art_client Boost::headers PkgConfig::sodium
            tickline_toml tickline_script tickline_cli
            tickline_paths sfml-graphics sfml-audio nlohmann_json::nlohmann_json fmt::fmt
            Freetype::Freetype $<TARGET_NAME_IF_EXISTS:PkgConfig::xcb>)
target_include_directories(tickline_window SYSTEM PRIVATE ${utfcpp_INCLUDE_DIR})
