tickline_library(move COLD PUBLIC tickline_server_core tickline_journal
                 PRIVATE tickline_level tickline_udp fmt::fmt Boost::headers Threads::Threads)
