tickline_library(shell PUBLIC tickline_channel tickline_udp
                 PRIVATE Boost::headers fmt::fmt Threads::Threads)
