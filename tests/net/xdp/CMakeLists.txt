tickline_test(xdp tickline_client_socket tickline_server_socket PkgConfig::bpf)
add_dependencies(test_xdp tickline)
