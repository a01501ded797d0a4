pkg_check_modules(curl REQUIRED IMPORTED_TARGET GLOBAL libcurl)
tickline_require(libcurl "${curl_VERSION}" 7.87)
tickline_library(http_client COLD PRIVATE PkgConfig::curl fmt::fmt)
