# Also the tests of sim/level and sim/script, which share this program to keep the build short.
tickline_test(levels tickline_import tickline_platformer tickline_ship tickline_script)
add_dependencies(test_levels tickline)
