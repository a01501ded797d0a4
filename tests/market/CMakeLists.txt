tickline_test(market tickline_simulation tickline_level fmt::fmt)
