tickline_library(move COLD PUBLIC tickline_rooms tickline_journal
                 PRIVATE tickline_level tickline_net fmt::fmt Boost::headers Threads::Threads)
