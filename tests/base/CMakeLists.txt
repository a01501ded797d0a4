tickline_test(base tickline_base)
