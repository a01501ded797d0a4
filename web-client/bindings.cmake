# Generates the TypeScript bindings of SCHEMA with FLATC, into generated/.

execute_process(COMMAND ${FLATC} --ts --gen-object-api --gen-all -o generated ${SCHEMA}
                COMMAND_ERROR_IS_FATAL ANY)

# Their insides type-check only against the runtime of the same release as flatc, which varies from
# system to system. What they declare is still checked wherever the page uses it.
file(GLOB_RECURSE files generated/*.ts)
foreach(file ${files})
    file(READ ${file} text)
    file(WRITE ${file} "// @ts-nocheck\n${text}")
endforeach()
