tickline_library(client_socket PUBLIC tickline_net PRIVATE Threads::Threads)
