tickline_test(platformer tickline_platformer tickline_script fmt::fmt)
