# A game's window and C library for Windows, as a zip. tickline_add_game() gives the variables.
cmake_minimum_required(VERSION 3.25)
project(tickline_windows LANGUAGES CXX RC)
include(folders.cmake)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O2;-ffp-contract=off;-Wall;-Wno-subobject-linkage>")
add_compile_definitions(NDEBUG FMT_HEADER_ONLY SFML_STATIC SODIUM_STATIC UTF8PROC_STATIC
                        _WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX NOGDI)
add_link_options(-static -s)
set(stage ${PROJECT_BINARY_DIR}/zip/${name})

# Libraries that are all headers come from this machine, but nothing else in /usr/include may.
set(headers ${PROJECT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
foreach(entry boost CLI flatbuffers fmt nlohmann toml++ utf8 utf8.h utf8cpp xxhash.h)
    file(CREATE_LINK /usr/include/${entry} ${headers}/${entry} SYMBOLIC)
endforeach()

# g++ 12.2 writes a path as UTF-8 but reads one as Latin-1, which would shut out every user whose
# folder has another letter. A mended copy of its header goes first.
find_file(path_header bits/fs_path.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES}
          NO_DEFAULT_PATH REQUIRED)
file(READ ${path_header} text)
string(REPLACE "_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>"
               "_UCvt : std::codecvt_utf8_utf16<wchar_t>" text "${text}")
file(WRITE ${headers}/mended.h "${text}")
configure_file(${headers}/mended.h ${headers}/bits/fs_path.h COPYONLY)

include_directories(SYSTEM ${headers} ${libraries}/include ${generated})
file(GLOB public ${engine}/*/include ${engine}/client/c/include)
include_directories(${public})

add_library(engine STATIC)
foreach(folder ${tickline_client_folders})
    file(GLOB files CONFIGURE_DEPENDS ${engine}/${folder}/*.cpp)
    file(GLOB replacements CONFIGURE_DEPENDS ${engine}/${folder}/windows/*.cpp)
    list(TRANSFORM replacements REPLACE "/windows/([^/]*)$" "/\\1" OUTPUT_VARIABLE replaced)
    list(REMOVE_ITEM files "" ${replaced})
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
    if(folder STREQUAL client/c)
        add_library(library SHARED ${files})
    else()
        target_sources(engine PRIVATE ${files} ${replacements})
    endif()
endforeach()
foreach(target engine library)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    target_include_directories(${target} PRIVATE ${engine})
endforeach()
target_compile_definitions(engine PRIVATE TICKLINE_VERSION="${version}")
target_compile_definitions(library PRIVATE TICKLINE_BUILDING)
file(CREATE_LINK ${libraries}/lib/liblibraries.a ${PROJECT_BINARY_DIR}/liblibraries.a SYMBOLIC)
target_link_libraries(engine PUBLIC ${PROJECT_BINARY_DIR}/liblibraries.a
                      ws2_32 winmm opengl32 gdi32 ole32 xaudio2_8)

add_library(rules STATIC ${sources})
foreach(file ${sources})
    get_filename_component(folder ${file} DIRECTORY)
    string(MD5 group ${folder})
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${group})
endforeach()
set_target_properties(rules PROPERTIES UNITY_BUILD "${unity}" UNITY_BUILD_MODE GROUP)
target_include_directories(rules PRIVATE ${includes})
target_compile_definitions(rules PRIVATE ${definitions})
target_link_libraries(rules PUBLIC engine)

add_executable(window ../main/window.cpp window.rc)
target_link_libraries(window PRIVATE rules)
target_link_libraries(library PRIVATE rules)
set_target_properties(window PROPERTIES OUTPUT_NAME ${name}-client)
set_target_properties(library PROPERTIES OUTPUT_NAME ${name} PREFIX "")

set(copy_licences)
foreach(package libboost-dev libcli11-dev libflatbuffers-dev libfmt-dev nlohmann-json3-dev
        libtomlplusplus-dev libutfcpp-dev libxxhash-dev mingw-w64-common gcc-mingw-w64-base)
    list(APPEND copy_licences COMMAND ${CMAKE_COMMAND} -E copy /usr/share/doc/${package}/copyright
                                      ${stage}/licences/${package}.txt)
endforeach()
if(EXISTS ${share}/font)
    set(copy_font COMMAND ${CMAKE_COMMAND} -E copy_directory ${share}/font ${stage}/font)
endif()
add_custom_target(zip ALL
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${stage} ${zip}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${share}/assets ${stage}/assets
    ${copy_font}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${engine}/client/c/include ${stage}/include
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${libraries}/licences ${stage}/licences
    COMMAND ${CMAKE_COMMAND} -E copy ${engine}/LICENSE ${stage}/licences/tickline.txt
    ${copy_licences}
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:window> $<TARGET_FILE:library> ${stage}
    COMMAND ${CMAKE_COMMAND} -E chdir zip ${CMAKE_COMMAND} -E tar cf ${zip} --format=zip ${name}
    COMMENT "Making ${zip}"
    VERBATIM)
