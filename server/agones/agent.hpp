#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "server/agones/lifecycle.hpp"

namespace tickline::agones {

// The way to the sidecar. Both calls wait, and throw std::runtime_error with the reason for a
// failure.
struct Transport {
    std::function<std::string(const Request&, std::stop_token)> send;  // Gives the answer's body.
    // Follows the watch until it breaks. Each new watch starts with the current state.
    std::function<void(const std::function<void(std::string_view line)>&, std::stop_token)> watch;
};

// Runs a Lifecycle against the sidecar, on threads of its own.
class Agent {
public:
    struct Duties {
        std::function<LocalState()> state;
        std::function<void()> drain;  // Called once at most, on a thread that may wait.
    };

    explicit Agent(Transport transport);  // Starts to watch.

    [[nodiscard]] std::optional<GameServer> view() const;
    void start(Duties duties);  // Starts to report.

private:
    void watch(const std::stop_token& stop);
    void report(const std::stop_token& stop);
    void send(const Request& request, const std::stop_token& stop);
    void pause(const std::stop_token& stop, Duration time);
    void complain(const std::exception& error);

    Transport transport_;
    Duties duties_;
    mutable std::mutex mutex_;
    std::condition_variable_any stopping_;
    Lifecycle lifecycle_;
    Time next_complaint_{};
    std::jthread watcher_;
    std::jthread reporter_;
};

}  // namespace tickline::agones
