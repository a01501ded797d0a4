#pragma once

#include <chrono>
#include <functional>

#include "base/job_thread.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

// Finds a step that does not return. It counts its own looks and not the time, so a process that
// was frozen whole blames nobody. It sleeps while no room steps. A process has one at most,
// which outlives the threads that step.
class HangWatch {
public:
    static constexpr std::chrono::milliseconds look_interval{500};
    static constexpr int max_looks = 6;

    // `on_hang` runs on the watch's thread. It should end the process: the step cannot be ended.
    explicit HangWatch(std::function<void(const RoomSpec&)> on_hang);
    ~HangWatch();
    HangWatch(const HangWatch&) = delete;
    HangWatch& operator=(const HangWatch&) = delete;

    // This thread begins a step of that room, or with null ends it.
    static void note(const RoomSpec* room);

private:
    JobThread thread_;
};

}  // namespace tickline
