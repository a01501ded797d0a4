tickline_test(sim tickline_sim tickline_level)
