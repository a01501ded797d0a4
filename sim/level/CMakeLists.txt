tickline_library(level COLD PUBLIC tickline_sim PRIVATE tickline_toml fmt::fmt)

# What a game links to.
add_library(tickline_game INTERFACE)
target_link_libraries(tickline_game INTERFACE tickline_sim tickline_level)
