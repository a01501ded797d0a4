tickline_library(tools_replay COLD
                 PUBLIC tickline_cli tickline_recording tickline_snapshot
                 PRIVATE tickline_journal tickline_paths tickline_rooms tickline_serve
                         tickline_web tickline_workers fmt::fmt)
