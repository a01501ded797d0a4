tickline_library(art_server COLD PUBLIC tickline_channel
                 PRIVATE tickline_art nlohmann_json::nlohmann_json spdlog::spdlog)
