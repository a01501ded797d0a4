tickline_library(http_client COLD PRIVATE Boost::headers Threads::Threads fmt::fmt)
