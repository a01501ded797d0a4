find_path(utfcpp_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
tickline_library(level COLD PUBLIC tickline_sim PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
target_include_directories(tickline_level SYSTEM PRIVATE ${utfcpp_INCLUDE_DIR})
