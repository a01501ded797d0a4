tickline_library(serve COLD PUBLIC tickline_sim tickline_cli
                 PRIVATE tickline_agones tickline_admin tickline_move tickline_etcd tickline_token
                         tickline_http_client tickline_paths tickline_net tickline_web
                         spdlog::spdlog)
