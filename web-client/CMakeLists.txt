option(TICKLINE_WEB "Build the players' page, which needs Node.js" OFF)
if(NOT TICKLINE_WEB)
    return()
endif()
find_program(TICKLINE_NPM npm REQUIRED)
add_subdirectory(../client/wasm ../client/wasm)

# Node's tools look for packages beside the sources, so they work on a copy in the build tree.
set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(page ${PROJECT_BINARY_DIR}/share/tickline/web)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.ts)
file(GLOB static_files CONFIGURE_DEPENDS *.html *.css)
file(GLOB schemas ${PROJECT_SOURCE_DIR}/protocol/schemas/*.fbs)

add_custom_command(
    OUTPUT node_modules/.package-lock.json
    COMMAND ${CMAKE_COMMAND} -E copy ${here}/package.json ${here}/package-lock.json .
    COMMAND ${TICKLINE_NPM} ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error
    DEPENDS package.json package-lock.json
    COMMENT "Fetching the page's packages")

add_custom_command(
    OUTPUT ${page}/main.js
    COMMAND ${CMAKE_COMMAND} -E rm -rf src generated
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${here}/src src
    COMMAND ${CMAKE_COMMAND} -E copy ${here}/tsconfig.json .
    COMMAND ${CMAKE_COMMAND} -DFLATC=$<TARGET_FILE:flatbuffers::flatc>
            -DSCHEMA=${PROJECT_SOURCE_DIR}/protocol/schemas/messages.fbs -P ${here}/bindings.cmake
    COMMAND node_modules/.bin/tsc
    COMMAND node_modules/.bin/esbuild main=src/main.ts replay=src/replay/main.ts
            --bundle --minify --format=esm --target=es2022
            --log-level=warning --outdir=${page}
            "--banner:js=/* Includes FlatBuffers (Apache License 2.0), the noble libraries (MIT License, Paul Miller) and lean-qr (MIT License, David Evans). */"
    COMMAND ${CMAKE_COMMAND} -E copy ${static_files} ${page}
    DEPENDS node_modules/.package-lock.json bindings.cmake tsconfig.json
            ${sources} ${static_files} ${schemas}
    COMMENT "Building the players' page"
    VERBATIM)
add_custom_target(tickline_page_script DEPENDS ${page}/main.js)
add_custom_target(tickline_page ALL)
add_dependencies(tickline_page tickline_page_script tickline_core_module)

if(PROJECT_IS_TOP_LEVEL OR TICKLINE_INSTALL)
    install(DIRECTORY ${page} DESTINATION share/tickline COMPONENT server)
endif()
