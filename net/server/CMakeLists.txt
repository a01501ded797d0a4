tickline_library(server_socket PUBLIC tickline_net tickline_channel PRIVATE tickline_xdp fmt::fmt)
