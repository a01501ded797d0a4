tickline_library(toml COLD PUBLIC tickline_base PRIVATE fmt::fmt tomlplusplus::tomlplusplus)
