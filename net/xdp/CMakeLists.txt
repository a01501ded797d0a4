pkg_check_modules(xdp REQUIRED IMPORTED_TARGET GLOBAL libxdp)
pkg_check_modules(bpf REQUIRED IMPORTED_TARGET GLOBAL libbpf)
tickline_library(xdp PUBLIC tickline_net tickline_channel PkgConfig::xdp
                 PRIVATE PkgConfig::bpf fmt::fmt)
