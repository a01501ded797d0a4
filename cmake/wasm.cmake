# tickline_wasm_module(TARGET OUTPUT file SOURCES files... [INCLUDES folders...] [DEFINITIONS X...])
#
# Builds the module that the page runs: the client, and the games of the program_games() that one
# of SOURCES defines. OUTPUT is gzipped, and a server looks for it as share/tickline/game.wasm.gz.
# Without a compiler for WebAssembly it makes no target, and browsers play the game unpredicted.

find_program(TICKLINE_WASM_CXX clang++-19 DOC "clang, with WASI's libc and libc++ beside it")
set(TICKLINE_WASM_SYSROOT /usr CACHE PATH "Holds include/wasm32-wasi and lib/wasm32-wasi")

# An installed package has the engine's part beside this file. A source tree builds it.
if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/wasm/engine.o)
    set_property(GLOBAL PROPERTY tickline_wasm_kit ${CMAKE_CURRENT_LIST_DIR}/wasm)
endif()

# Compiles `sources` with the flags that follow, and lists the objects in `out`.
function(tickline_wasm_objects out name sources)
    get_property(kit GLOBAL PROPERTY tickline_wasm_kit)
    get_property(includes GLOBAL PROPERTY tickline_wasm_includes)
    if(NOT includes)
        get_target_property(includes tickline::game INTERFACE_INCLUDE_DIRECTORIES)
    endif()
    list(TRANSFORM includes PREPEND -I)
    set(flags ${includes} ${ARGN})
    # It is searched anyway, and ahead of WASI's headers it would put the host's libc in their place.
    list(REMOVE_ITEM flags -I${TICKLINE_WASM_SYSROOT}/include)

    # A unit is one source or, in a unity build, those of one folder.
    set(units)
    foreach(source ${sources})
        get_filename_component(source ${source} ABSOLUTE)
        set(place ${source})
        if(CMAKE_UNITY_BUILD)
            get_filename_component(place ${source} DIRECTORY)
        endif()
        get_filename_component(unit ${place} NAME)
        string(MAKE_C_IDENTIFIER ${unit} unit)
        if(NOT place IN_LIST places_of_${unit})
            list(APPEND places_of_${unit} ${place})
        endif()
        list(FIND places_of_${unit} ${place} namesake)
        list(APPEND units ${unit}_${namesake})
        string(APPEND text_of_${unit}_${namesake} "#include \"${source}\"\n")
    endforeach()
    list(REMOVE_DUPLICATES units)

    set(objects)
    foreach(unit ${units})
        set(stem ${CMAKE_CURRENT_BINARY_DIR}/${name}.wasm.dir/${unit})
        file(GENERATE OUTPUT ${stem}.cpp CONTENT "${text_of_${unit}}")
        # This libc++ cannot unwind, so a throw ends the module. The page then plays on without it.
        add_custom_command(
            OUTPUT ${stem}.o
            COMMAND ${CMAKE_CXX_COMPILER_LAUNCHER} ${TICKLINE_WASM_CXX} --target=wasm32-wasi
                    --sysroot=${TICKLINE_WASM_SYSROOT} -std=c++20 -Os -ffp-contract=off
                    -fignore-exceptions -DFMT_HEADER_ONLY -include ${kit}/prelude.hpp
                    ${flags} -MD -MF ${stem}.d -c ${stem}.cpp -o ${stem}.o
            DEPENDS ${stem}.cpp
            DEPFILE ${stem}.d
            COMMENT "Compiling ${name}'s ${unit} for WebAssembly"
            VERBATIM COMMAND_EXPAND_LISTS)
        list(APPEND objects ${stem}.o)
    endforeach()
    set(${out} ${objects} PARENT_SCOPE)
endfunction()

function(tickline_wasm_module target)
    cmake_parse_arguments(arg "" "OUTPUT" "SOURCES;INCLUDES;DEFINITIONS" ${ARGN})
    if(arg_UNPARSED_ARGUMENTS OR NOT arg_OUTPUT OR NOT arg_SOURCES)
        message(FATAL_ERROR "usage: tickline_wasm_module(TARGET OUTPUT file SOURCES files... "
                            "[INCLUDES folders...] [DEFINITIONS X...])")
    endif()
    if(NOT TICKLINE_WASM_CXX OR NOT EXISTS ${TICKLINE_WASM_SYSROOT}/lib/wasm32-wasi/libc++.a)
        message(WARNING "No clang++-19 with libc++ for WASI was found, so browsers will not "
                        "predict this game. docs/web.md lists the packages.")
        return()
    endif()

    list(TRANSFORM arg_DEFINITIONS PREPEND -D OUTPUT_VARIABLE flags)
    foreach(folder ${arg_INCLUDES})
        get_filename_component(folder ${folder} ABSOLUTE)
        list(APPEND flags -I${folder})
    endforeach()
    tickline_wasm_objects(objects ${target} "${arg_SOURCES}" ${flags})

    get_property(kit GLOBAL PROPERTY tickline_wasm_kit)
    get_filename_component(output ${arg_OUTPUT} ABSOLUTE BASE_DIR ${CMAKE_CURRENT_BINARY_DIR})
    get_filename_component(folder ${output} DIRECTORY)
    set(module ${CMAKE_CURRENT_BINARY_DIR}/${target}.wasm.dir/module.wasm)
    # The stack has a native thread's 8 MiB and lies first, so that an overflow traps. Memory ends
    # at 512 MiB. gzip leaves the time out, so that the same sources give the same hash.
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${TICKLINE_WASM_CXX} --target=wasm32-wasi --sysroot=${TICKLINE_WASM_SYSROOT}
                -mexec-model=reactor -Wl,--strip-all,--stack-first,-z,stack-size=8388608
                -Wl,--max-memory=536870912,--allow-undefined-file=${kit}/imports.txt
                -Wl,@${kit}/exports.txt ${kit}/engine.o ${objects} -o ${module}
        COMMAND gzip --best --no-name --keep --force ${module}
        COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
        COMMAND ${CMAKE_COMMAND} -E rename ${module}.gz ${output}
        DEPENDS ${objects} ${kit}/engine.o ${kit}/imports.txt ${kit}/exports.txt
        COMMENT "Linking the browser's module ${target}"
        VERBATIM)
    add_custom_target(${target} ALL DEPENDS ${output})
    if(TARGET tickline_wasm_engine)
        add_dependencies(${target} tickline_wasm_engine)
    endif()
endfunction()
