# Also the tests of collision, which share this program to keep the build short.
tickline_test(maps tickline_import tickline_testing fmt::fmt)
