#pragma once

// What a server does when a part of it will not answer.

#include <atomic>
#include <chrono>
#include <thread>

#include "base/bell.hpp"
#include "base/cli/stop_signals.hpp"
#include "net/descriptor.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

// Ends the process with status 1 if a stop takes too long, whatever is blocked.
class StopDeadline {
public:
    static constexpr std::chrono::seconds limit{9};

    // Until started(), a stop signal itself sets the clock going, as the start may be what is
    // stuck.
    explicit StopDeadline(const StopSignals& stop_signals);
    ~StopDeadline();
    StopDeadline(const StopDeadline&) = delete;
    StopDeadline& operator=(const StopDeadline&) = delete;

    void started();
    static void begin();

private:
    Descriptor signals_;
    Bell started_;
    std::thread thread_;
};

// Runs this program afresh in this process, with the same arguments, after a room's step has hung.
// That needs no supervisor, and the new run recovers the rooms as after a crash.
class Restarter {
public:
    Restarter();  // Notes the program's path, before an upgrade can take it away.
    [[noreturn]] void after_hang_of(const RoomSpec& room) const;
    void stopping() { stopping_ = true; }  // From now on the process just ends.

private:
    std::string program_;
    std::vector<std::string> arguments_;
    std::atomic<bool> stopping_{false};
};

}  // namespace tickline
