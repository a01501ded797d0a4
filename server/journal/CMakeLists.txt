tickline_library(journal PUBLIC tickline_recording PRIVATE fmt::fmt Threads::Threads)
