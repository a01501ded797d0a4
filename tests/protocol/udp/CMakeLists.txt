tickline_test(udp tickline_udp)
