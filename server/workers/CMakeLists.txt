tickline_library(workers PUBLIC tickline_rooms tickline_art_server tickline_server_socket
                 PRIVATE tickline_level spdlog::spdlog Boost::headers nlohmann_json::nlohmann_json
                         fmt::fmt Threads::Threads)
