# tickline_add_game() links this with a game's rules, as a shared library.
tickline_library(c_api PRIVATE tickline_client_udp)
