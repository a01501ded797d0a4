tickline_library(journal PUBLIC tickline_recording tickline_rooms
                 PRIVATE fmt::fmt nlohmann_json::nlohmann_json PkgConfig::sodium Threads::Threads)
