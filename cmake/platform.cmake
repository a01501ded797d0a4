# Refuses what cannot work, before a compiler says so at length.

function(tickline_require what found least)
    if(found VERSION_LESS least)
        message(FATAL_ERROR "Tickline needs ${what} ${least} or later, and this is ${found}. "
                            "Debian 12 has all that it needs; Ubuntu 22.04 is too old.")
    endif()
endfunction()

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    message(FATAL_ERROR "Tickline cannot be built for ${CMAKE_SYSTEM_NAME}: its server needs Linux. "
                        "There, `./dev windows` builds the client for Windows.")
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    tickline_require(g++ ${CMAKE_CXX_COMPILER_VERSION} 12)
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
    tickline_require(clang ${CMAKE_CXX_COMPILER_VERSION} 16)
endif()
