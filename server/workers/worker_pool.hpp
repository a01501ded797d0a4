#pragma once

// The threads, sockets and clock around the server's cores.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "net/server/server_socket.hpp"
#include "protocol/channel/acceptor.hpp"
#include "protocol/channel/keys.hpp"
#include "protocol/channel/settings.hpp"
#include "protocol/channel/stats.hpp"
#include "protocol/service.hpp"

namespace tickline {

struct WorkerPoolOptions {
    ListenOptions listen;  // One worker thread for each of `listen.count`.
    KeyPair key;
    HandshakeLimits limits{};
    PassSettings passes{};
    // Names the worker for a join, which is aligned but not verified; the result is taken modulo
    // their number. Called on any worker's thread. Without it a link stays where it arrived.
    std::function<JoinDestination(Bytes join)> worker_for{};
};

class WorkerPool {
public:
    // Binds the port. Throws std::runtime_error with a message for the user.
    explicit WorkerPool(WorkerPoolOptions options);
    ~WorkerPool();  // Stops.
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;

    // Starts a thread for each service. They must outlive stop(), and use no Link after it.
    void start(const std::vector<Service*>& services);
    // Stops each service, lets closing links deliver for up to a second, and joins the threads.
    // Not from a worker's thread.
    void stop();

    // From any thread, and without a lock: runs `work` on the worker's thread between ticks, in the
    // order posted, then advances the service and sends what both have sent. Work posted before
    // start() waits for it; work posted after stop() has begun may be destroyed without running.
    // The queue has no bound of its own, and an exception from `work` ends the process.
    void post(std::size_t worker, std::function<void(Time now)> work);

    // Any thread may call these; channel_stats() only once start() has returned.
    [[nodiscard]] std::size_t workers() const { return workers_.size(); }
    [[nodiscard]] Address address() const { return socket(0).local_address(); }
    [[nodiscard]] const ServerSocket& socket(std::size_t worker) const;
    [[nodiscard]] const ChannelStats& channel_stats(std::size_t worker) const;
    [[nodiscard]] std::uint64_t wake_ups(std::size_t worker) const;
    // The CPU time that has gone into key agreements.
    [[nodiscard]] const Counter& handshake_ns(std::size_t worker) const;

private:
    class Worker;

    WorkerPoolOptions options_;
    std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace tickline
