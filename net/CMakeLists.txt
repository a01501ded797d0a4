tickline_library(net PUBLIC tickline_protocol PRIVATE Boost::headers fmt::fmt Threads::Threads)
