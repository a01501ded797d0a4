# The parts of other people's libraries that the Windows client calls, as one archive. `sources`
# holds their unpacked Debian packages.
cmake_minimum_required(VERSION 3.25)
project(windows_libraries LANGUAGES C CXX)
add_compile_options(-O2 -w)
add_compile_definitions(NDEBUG)
add_library(libraries STATIC)
install(TARGETS libraries DESTINATION lib)

# part(PACKAGE patterns... [WITHOUT regex] [INCLUDES folders...] [DEFINITIONS X...])
function(part package)
    cmake_parse_arguments(arg "" "WITHOUT" "INCLUDES;DEFINITIONS" ${ARGN})
    list(TRANSFORM arg_UNPARSED_ARGUMENTS PREPEND ${sources}/${package}/)
    list(TRANSFORM arg_INCLUDES PREPEND ${sources}/)
    file(GLOB files ${arg_UNPARSED_ARGUMENTS})
    if(arg_WITHOUT)
        list(FILTER files EXCLUDE REGEX "/(${arg_WITHOUT})\\.c(pp)?$")
    endif()
    add_library(${package} OBJECT ${files})
    target_include_directories(${package} PRIVATE ${arg_INCLUDES})
    target_compile_definitions(${package} PRIVATE ${arg_DEFINITIONS})
    target_link_libraries(libraries PRIVATE ${package})
    install(FILES ${sources}/${package}/debian/copyright DESTINATION licences RENAME ${package}.txt)
endfunction()

# Of its audio only the readers of WAV and Ogg Vorbis, since Windows itself does the playing.
set(factory ${sources}/libsfml/src/SFML/Audio/SoundFileFactory.cpp)
file(READ ${factory} text)
string(REGEX REPLACE "[^\n]*(Flac|WriterOgg|WriterWav)[^\n]*" "" text "${text}")
file(WRITE ${factory} "${text}")
part(libsfml src/SFML/System/*.cpp src/SFML/Window/*.cpp src/SFML/*/Win32/*.cpp
     src/SFML/Graphics/*.cpp src/SFML/Audio/InputSoundFile.cpp src/SFML/Audio/SoundFile*.cpp
     WITHOUT "EGLCheck|EglContext|Font|Text|.*Flac|SoundFileWriter.*"
     INCLUDES libsfml/include libsfml/src libsfml/extlibs/headers/stb_image libogg/include
              libvorbis/include
     DEFINITIONS SFML_STATIC UNICODE _UNICODE STBI_FAILURE_USERMSG OV_EXCLUDE_STATIC_CALLBACKS)
set_target_properties(libsfml PROPERTIES CXX_STANDARD 14 COMPILE_OPTIONS "-O1;-w")
part(libogg src/*.c INCLUDES libogg/include)
part(libvorbis lib/*.c WITHOUT "barkmel|psytune|tone|vorbisenc"
     INCLUDES libvorbis/include libogg/include)

# In plain C. So it offers no AES, and the channel agrees on ChaCha20.
set(sodium src/libsodium)
file(COPY ${sources}/libsodium/builds/msvc/version.h
     DESTINATION ${sources}/libsodium/${sodium}/include/sodium)
part(libsodium ${sodium}/*/*.c ${sodium}/*/*/*.c ${sodium}/*/*/*/*.c
     INCLUDES libsodium/${sodium}/include/sodium
     DEFINITIONS SODIUM_STATIC CONFIGURED NATIVE_LITTLE_ENDIAN HAVE_TI_MODE)
target_compile_options(libsodium PRIVATE -fno-strict-aliasing -fno-strict-overflow)

# For one bitmap font.
file(WRITE ${sources}/freetype/include/freetype/config/ftmodule.h
     "FT_USE_MODULE(FT_Driver_ClassRec, pcf_driver_class)\n")
part(freetype src/base/ftbase.c src/base/ftinit.c src/base/ftsystem.c src/base/ftdebug.c
     src/base/ftbitmap.c src/base/ftmm.c src/pcf/pcf.c src/gzip/ftgzip.c src/lzw/ftlzw.c
     INCLUDES freetype/include DEFINITIONS FT2_BUILD_LIBRARY)
part(utf8proc utf8proc.c DEFINITIONS UTF8PROC_STATIC)

install(DIRECTORY ${sources}/libsfml/include/ ${sources}/libsodium/${sodium}/include/
                  ${sources}/freetype/include/ DESTINATION include)
install(FILES ${sources}/utf8proc/utf8proc.h DESTINATION include)
