tickline_library(cluster COLD PUBLIC tickline_move PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
