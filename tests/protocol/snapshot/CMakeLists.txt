tickline_test(snapshot tickline_snapshot fmt::fmt)
