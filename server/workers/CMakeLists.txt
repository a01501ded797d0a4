tickline_library(workers PUBLIC tickline_rooms tickline_art_server tickline_server_socket tickline_import
                 PRIVATE spdlog::spdlog Boost::headers nlohmann_json::nlohmann_json
                         fmt::fmt Threads::Threads)
