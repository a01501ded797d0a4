// Preloaded into a server, this makes each of its writes and syncs take 10 ms. While
// the file that SLOW_DISK_STUCK names exists, they do not return.

#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

namespace {

void dawdle() {
    const char* stuck = std::getenv("SLOW_DISK_STUCK");
    do {
        ::usleep(10'000);
    } while (stuck != nullptr && ::access(stuck, F_OK) == 0);
}

}  // namespace

#pragma GCC visibility push(default)

extern "C" ssize_t pwrite(int file, const void* bytes, size_t count, off_t offset) {
    dawdle();
    return ::syscall(SYS_pwrite64, file, bytes, count, offset);
}

extern "C" int fsync(int file) {
    dawdle();
    return static_cast<int>(::syscall(SYS_fsync, file));
}

#pragma GCC visibility pop
