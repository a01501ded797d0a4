tickline_library(journal PUBLIC tickline_recording tickline_rooms PRIVATE fmt::fmt Threads::Threads)
