#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "base/time.hpp"

namespace tickline {

// Does `work` at once and then after each `pause`, until the thread is dropped.
inline std::jthread periodically(Duration pause, std::function<void()> work) {
    return std::jthread{[pause, work = std::move(work)](const std::stop_token& stop) {
        std::mutex mutex;
        std::unique_lock lock{mutex};
        std::condition_variable_any stopping;
        while (!stop.stop_requested()) {
            work();
            stopping.wait_for(lock, stop, pause, [] { return false; });
        }
    }};
}

}  // namespace tickline
