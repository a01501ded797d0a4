tickline_library(server_socket PUBLIC tickline_net tickline_channel PRIVATE fmt::fmt)
