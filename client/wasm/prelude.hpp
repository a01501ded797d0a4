#pragma once

// Comes before every source of a module. Debian's libc++ for WASI hides the file streams, which
// toml++ and base/text.cpp name. No module calls that code, so declaring them is enough.

#ifdef __wasi__
#include <__config>
#undef _LIBCPP_HAS_NO_FILESYSTEM
#endif
