#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace tickline {

// A few threads for other members' questions, whose answers may wait for rooms and disks.
class AnswerThreads {
public:
    static constexpr std::size_t threads = 4;
    static constexpr std::size_t max_waiting = 256;

    ~AnswerThreads() { stop(); }

    void start() {
        for (std::size_t i = 0; i < threads; ++i) {
            threads_.emplace_back([this] {
                while (const std::function<void()> job = next()) job();
            });
        }
    }

    // False if too many wait, or after stop().
    bool post(std::function<void()> job) {
        const std::scoped_lock lock{mutex_};
        if (stopping_ || jobs_.size() >= max_waiting) return false;
        jobs_.push_back(std::move(job));
        changed_.notify_one();
        return true;
    }

    // Finishes the jobs under way, and drops the others.
    void stop() {
        {
            const std::scoped_lock lock{mutex_};
            stopping_ = true;
        }
        changed_.notify_all();
        threads_.clear();
    }

private:
    std::function<void()> next() {
        std::unique_lock lock{mutex_};
        changed_.wait(lock, [this] { return stopping_ || !jobs_.empty(); });
        if (stopping_) return {};
        std::function<void()> job = std::move(jobs_.front());
        jobs_.pop_front();
        return job;
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> jobs_;
    bool stopping_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace tickline
