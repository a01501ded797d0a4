# Also the tests of sim/level, sim/script and tools/new, which share it to keep the build short.
tickline_test(levels tickline_import tickline_platformer tickline_ship tickline_script)
add_dependencies(test_levels tickline)
