tickline_test(web tickline_web tickline_ship tickline_udp nlohmann_json::nlohmann_json)
add_dependencies(test_web tickline)
