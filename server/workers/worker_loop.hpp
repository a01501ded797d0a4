#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "base/time.hpp"

namespace tickline {

// A worker's Asio loop. It wakes for a timer, a bell and, when asked to, the socket.
class WorkerLoop {
public:
    struct Sleep {
        Time until = never;
        bool watch_socket = true;
    };
    // One wake-up's work. It says how to sleep next, or nothing to end the loop.
    using Turn = std::function<std::optional<Sleep>()>;

    explicit WorkerLoop(int socket);
    ~WorkerLoop();
    WorkerLoop(const WorkerLoop&) = delete;
    WorkerLoop& operator=(const WorkerLoop&) = delete;

    void run(Turn turn);
    void ring();  // From any thread: a turn will begin after this call has begun.

private:
    class Reactor;
    std::unique_ptr<Reactor> reactor_;
};

}  // namespace tickline
