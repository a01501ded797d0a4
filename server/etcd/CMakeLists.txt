tickline_library(etcd COLD PUBLIC tickline_cluster
                 PRIVATE tickline_http_client fmt::fmt nlohmann_json::nlohmann_json
                         PkgConfig::sodium Threads::Threads)
