#pragma once

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>

#include "base/time.hpp"

namespace tickline {

// How one thread of a server wakes another. Ringing takes no lock and never waits, so a tick may.
class Bell {
public:
    Bell() : handle_(::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {
        if (handle_ < 0) throw std::system_error(errno, std::generic_category(), "eventfd");
    }
    ~Bell() { ::close(handle_); }
    Bell(const Bell&) = delete;
    Bell& operator=(const Bell&) = delete;

    void ring() const { ::eventfd_write(handle_, 1); }

    // Returns early if it has rung since the last wait that it ended.
    void wait_until(Time deadline) const {
        using std::chrono::milliseconds;
        const Time now = std::chrono::steady_clock::now();
        if (deadline <= now) return;
        const auto left = std::chrono::ceil<milliseconds>(
            std::min<Duration>(deadline - now, std::chrono::days{1}));
        pollfd readable{handle_, POLLIN, 0};
        if (::poll(&readable, 1, deadline == never ? -1 : static_cast<int>(left.count())) <= 0)
            return;
        eventfd_t rings = 0;
        ::eventfd_read(handle_, &rings);
    }

    // For a loop that waits for more than this. Reading 8 bytes silences it.
    [[nodiscard]] int native_handle() const { return handle_; }

private:
    int handle_;
};

}  // namespace tickline
