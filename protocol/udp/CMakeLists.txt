option(TICKLINE_PORTABLE_UDP "Serve with one Asio call per datagram, as on systems other than Linux" OFF)

tickline_library(udp PUBLIC tickline_sim PRIVATE Boost::headers fmt::fmt Threads::Threads)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT TICKLINE_PORTABLE_UDP)
    target_compile_definitions(tickline_udp PUBLIC TICKLINE_LINUX_UDP)
endif()
