#pragma once

#include <ctime>

#include "base/time.hpp"

namespace tickline {

inline Duration thread_cpu_time() {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::seconds{used.tv_sec} + Duration{used.tv_nsec};
}

}  // namespace tickline
