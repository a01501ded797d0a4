# The font for characters beyond Latin-1 goes to share/tickline/font, with its licence.

find_file(TICKLINE_FONT b12.pcf.gz PATHS /usr/share/fonts/X11/misc NO_CMAKE_FIND_ROOT_PATH
          DOC "The 12-pixel Unicode font of /efont/")
find_path(TICKLINE_FONT_LICENCE copyright PATHS /usr/share/doc/xfonts-efont-unicode
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH DOC "The folder with that font's licence")

set(font_folder ${PROJECT_BINARY_DIR}/share/tickline/font)
file(REMOVE_RECURSE ${font_folder})
if(NOT TICKLINE_FONT OR NOT TICKLINE_FONT_LICENCE)
    message(WARNING "The window will show only Latin-1, because the package xfonts-efont-unicode "
                    "is missing. Install it, or set TICKLINE_FONT and TICKLINE_FONT_LICENCE.")
    return()
endif()

file(MAKE_DIRECTORY ${font_folder})
# Unpacked, since FreeType would inflate the file again for every glyph.
execute_process(COMMAND gzip -dc ${TICKLINE_FONT} OUTPUT_FILE ${font_folder}/unicode.pcf
                COMMAND_ERROR_IS_FATAL ANY)
# The Korean glyphs have a notice of their own.
file(GLOB notices ${TICKLINE_FONT_LICENCE}/copyright ${TICKLINE_FONT_LICENCE}/README.baekmuk)
file(COPY ${notices} DESTINATION ${font_folder})
if(TICKLINE_INSTALL)
    install(DIRECTORY ${font_folder} DESTINATION share/tickline COMPONENT client)
endif()
