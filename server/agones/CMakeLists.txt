tickline_library(agones COLD PUBLIC tickline_sim
                 PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog Threads::Threads)
