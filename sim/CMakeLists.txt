tickline_library(sim PUBLIC tickline_base)
# A fused multiply-add rounds once where the rules round twice. Public, so that games inherit it.
target_compile_options(tickline_sim PUBLIC -ffp-contract=off)
target_include_directories(tickline_sim SYSTEM PRIVATE ${xxhash_INCLUDE_DIRS})
