# What every build needs. A library that one folder alone uses is found in that folder.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED)
find_package(FlatBuffers CONFIG NAMES FlatBuffers flatbuffers Flatbuffers REQUIRED)
find_package(fmt REQUIRED)
tickline_require(fmt "${fmt_VERSION}" 9)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET GLOBAL libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET GLOBAL libxxhash)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)

if(TICKLINE_SANITIZE MATCHES "thread")
    # From its headers: the sanitizer cannot see the synchronisation in a prebuilt library.
    set_target_properties(spdlog::spdlog PROPERTIES
                          INTERFACE_COMPILE_DEFINITIONS SPDLOG_FMT_EXTERNAL)
endif()
