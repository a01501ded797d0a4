tickline_test(load tickline_tools_load tickline_cli tickline_recording
              nlohmann_json::nlohmann_json)
add_dependencies(test_load tickline)
