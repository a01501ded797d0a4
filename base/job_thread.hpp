#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "base/bell.hpp"

namespace tickline {

// A thread that runs a job whenever it is woken, or the deadline comes that the job has returned.
class JobThread {
public:
    ~JobThread() { stop(); }

    void start(std::function<Time(Time now)> job) {
        thread_ = std::thread([this, job = std::move(job)] {
            while (!stopping_) bell_.wait_until(job(std::chrono::steady_clock::now()));
        });
    }
    void wake() const { bell_.ring(); }
    // False if it was not running.
    bool stop() {
        if (!thread_.joinable()) return false;
        stopping_ = true;
        wake();
        thread_.join();
        return true;
    }

private:
    Bell bell_;
    std::atomic<bool> stopping_{false};
    std::thread thread_;
};

}  // namespace tickline
