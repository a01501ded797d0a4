# tickline_resources(PROGRAMS targets... LEVELS folder [ASSETS folder])
#
# Lays out a game's build tree as an installation, which is where its programs look for files:
# the programs in bin/, and in share/tickline/ its levels, and its art merged with the stock art.
# `cmake --install` copies that layout to lib/PROJECT, so that games can share a prefix with each
# other and with Tickline, and links to the programs from bin/.
function(tickline_resources)
    cmake_parse_arguments(arg "" "LEVELS;ASSETS" "PROGRAMS" ${ARGN})
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_PROGRAMS OR NOT arg_LEVELS)
        message(FATAL_ERROR
                "usage: tickline_resources(PROGRAMS targets... LEVELS folder [ASSETS folder])")
    endif()
    get_filename_component(levels ${arg_LEVELS} ABSOLUTE)
    if(NOT IS_DIRECTORY ${levels})
        message(FATAL_ERROR "tickline_resources: ${levels} is not a folder")
    endif()
    set(share ${PROJECT_BINARY_DIR}/share/tickline)
    get_property(stock GLOBAL PROPERTY tickline_stock_dir)

    file(MAKE_DIRECTORY ${share})
    # Links, so that a running server sees an edited level.
    file(CREATE_LINK ${levels} ${share}/levels SYMBOLIC)
    file(CREATE_LINK ${stock}/web ${share}/web SYMBOLIC)
    file(REMOVE_RECURSE ${share}/assets)
    # In a build tree the stock art is a link, and a copy of the link would lead into the sources.
    file(REAL_PATH ${stock}/assets stock_assets)
    file(COPY ${stock_assets}/ DESTINATION ${share}/assets)
    if(arg_ASSETS)
        get_filename_component(assets ${arg_ASSETS} ABSOLUTE)
        tickline_merge_assets(${assets} ${share}/assets)
    endif()

    # The generator expression keeps multi-config generators from adding a folder of their own.
    set_target_properties(${arg_PROGRAMS} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)

    set(home lib/${PROJECT_NAME})
    install(TARGETS ${arg_PROGRAMS} DESTINATION ${home}/bin)
    install(DIRECTORY ${levels}/ DESTINATION ${home}/share/tickline/levels)
    install(DIRECTORY ${share}/assets DESTINATION ${home}/share/tickline)
    install(DIRECTORY ${stock}/web/ DESTINATION ${home}/share/tickline/web OPTIONAL)
    set(links ${PROJECT_BINARY_DIR}/CMakeFiles/tickline-links)
    file(MAKE_DIRECTORY ${links})
    foreach(program ${arg_PROGRAMS})
        get_target_property(name ${program} OUTPUT_NAME)
        if(NOT name)
            set(name ${program})
        endif()
        file(CREATE_LINK ../${home}/bin/${name} ${links}/${name} SYMBOLIC)
        install(FILES ${links}/${name} DESTINATION bin)
    endforeach()
endfunction()

# Copies the folder `own` over `merged`. Its manifest adds to the one there, or replaces entries.
function(tickline_merge_assets own merged)
    if(NOT EXISTS ${own}/manifest.json)
        message(FATAL_ERROR "tickline_resources: ${own} has no manifest.json")
    endif()
    file(READ ${merged}/manifest.json manifest)
    file(READ ${own}/manifest.json added)
    file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${own} ${own}/*)
    foreach(file ${files})
        # Copies again whenever the file is edited.
        configure_file(${own}/${file} ${merged}/${file} COPYONLY)
    endforeach()

    string(JSON key_count ERROR_VARIABLE error LENGTH "${added}")
    if(error OR key_count EQUAL 0)
        message(FATAL_ERROR "${own}/manifest.json is not a manifest: ${error}")
    endif()
    foreach(key_number RANGE 1 ${key_count})
        math(EXPR index "${key_number} - 1")
        string(JSON key MEMBER "${added}" ${index})
        string(JSON value GET "${added}" "${key}")
        if(NOT key MATCHES "^(version|sprites|sounds)$")
            message(FATAL_ERROR "${own}/manifest.json: unknown key \"${key}\"; "
                                "the keys are version, sprites, sounds")
        elseif(key STREQUAL "version")
            string(JSON manifest SET "${manifest}" version "${value}")
            continue()
        endif()
        string(JSON left LENGTH "${value}")
        while(left GREATER 0)
            math(EXPR left "${left} - 1")
            string(JSON name MEMBER "${value}" ${left})
            string(JSON entry GET "${value}" "${name}")
            string(JSON manifest SET "${manifest}" ${key} "${name}" "${entry}")
        endwhile()
    endforeach()
    file(WRITE ${merged}/manifest.json "${manifest}\n")
endfunction()
