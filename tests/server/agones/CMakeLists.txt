tickline_test(agones tickline_agones tickline_http_client tickline_client_udp
              nlohmann_json::nlohmann_json)
add_dependencies(test_agones tickline)
