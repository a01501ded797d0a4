// The C library is all in archives, but CMake wants one source for it.
