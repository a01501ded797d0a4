#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

#include "base/job_thread.hpp"
#include "server/rooms/observer.hpp"

namespace tickline {

// The thread that does for the workers what a tick may not: it logs their events, passes them on
// and reads levels. Workers reach it without a lock, and it sleeps until they do.
class BackgroundThread {
public:
    static constexpr std::size_t max_queued_events = 16384;  // For each worker.

    struct Duties {
        std::function<void(const RoomEvent&)> on_event;
        std::function<void()> refresh_levels;
    };

    BackgroundThread(std::size_t workers, Duties duties);
    ~BackgroundThread();  // Passes on what is still queued.
    BackgroundThread(const BackgroundThread&) = delete;
    BackgroundThread& operator=(const BackgroundThread&) = delete;

    RoomObserver& observer(std::size_t worker);
    void request_levels();  // Requests that come together are served together.
    [[nodiscard]] std::uint64_t dropped_events() const { return dropped_events_; }

private:
    class Inbox;

    void ring();
    void deliver();

    Duties duties_;
    std::vector<std::unique_ptr<Inbox>> inboxes_;
    std::atomic<bool> rung_{false};
    std::atomic<bool> levels_wanted_{false};
    std::atomic<std::uint64_t> dropped_events_{0};
    JobThread thread_;
};

}  // namespace tickline
