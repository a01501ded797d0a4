tickline_test(replay tickline_tools_replay tickline_journal_rig tickline_client_udp
              tickline_platformer tickline_ship tickline_web PkgConfig::zlib)
target_compile_definitions(test_replay PRIVATE SLOW_DISK="$<TARGET_FILE:slow_disk>")
add_dependencies(test_replay tickline slow_disk)
