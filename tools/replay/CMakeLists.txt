tickline_library(tools_replay COLD
                 PUBLIC tickline_recording tickline_snapshot
                 PRIVATE tickline_journal tickline_server_core tickline_shell fmt::fmt)
