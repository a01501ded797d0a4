tickline_library(tools_http_client COLD PRIVATE Boost::headers Threads::Threads fmt::fmt)
