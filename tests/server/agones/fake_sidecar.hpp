#pragma once

#include <atomic>
#include <mutex>
#include <thread>

#include "tests/server/agones/fake_cluster.hpp"

namespace tickline::test {

// A FakeCluster behind the sidecar's REST API, on a free loopback port.
class FakeSidecar {
public:
    FakeSidecar();  // Holds the port, but refuses connections until start().
    ~FakeSidecar();
    FakeSidecar(const FakeSidecar&) = delete;
    FakeSidecar& operator=(const FakeSidecar&) = delete;

    void start();
    [[nodiscard]] std::string environment() const;  // Points a server here.
    void drop_watches();
    [[nodiscard]] int watches_opened() const { return watches_opened_; }

    // Runs `work(FakeCluster&, Time)` under the lock.
    auto with(auto work) {
        const std::scoped_lock lock(mutex_);
        return work(cluster_, Time{std::chrono::steady_clock::now()});
    }

private:
    struct Watch {
        int socket = -1;
        std::size_t next_update = 0;
    };

    void serve(const std::stop_token& stop);
    void answer(int socket);

    std::mutex mutex_;
    FakeCluster cluster_;
    std::vector<Watch> watches_;
    std::atomic<int> watches_opened_ = 0;
    int listener_ = -1;
    std::uint16_t port_ = 0;
    std::jthread thread_;
};

}  // namespace tickline::test
