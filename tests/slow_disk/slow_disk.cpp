// Preloaded into a server, this makes each of its writes and syncs take 10 ms.

#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC visibility push(default)

extern "C" ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
    ::usleep(10'000);
    return ::syscall(SYS_pwrite64, file, bytes, count, offset);
}

extern "C" int fsync(int file) {
    ::usleep(10'000);
    return static_cast<int>(::syscall(SYS_fsync, file));
}

#pragma GCC visibility pop
