#pragma once

#include <csignal>

namespace tickline {

// SIGINT and SIGTERM, for a command that runs until it is told to stop. Make it before any thread
// starts, so that all inherit the blocked signals and only wait() sees them.
class StopSignals {
public:
    StopSignals() {
        sigemptyset(&signals_);
        sigaddset(&signals_, SIGINT);
        sigaddset(&signals_, SIGTERM);
        // A closed terminal, unless nohup has said to ignore it.
        if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) {
            sigaddset(&signals_, SIGHUP);
            std::signal(SIGHUP, SIG_DFL);
        }
        pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
        // A shell starts background jobs with SIGINT ignored, and sigwait may then never see it.
        std::signal(SIGINT, SIG_DFL);
        std::signal(SIGPIPE, SIG_IGN);
    }

    // Returns the signal that came. SIGHUP counts as SIGTERM.
    int wait() const {
        int signal = 0;
        sigwait(&signals_, &signal);
        return signal == SIGHUP ? SIGTERM : signal;
    }

    [[nodiscard]] const sigset_t& set() const { return signals_; }

    // Whether one has come that wait() has not taken, for a long step that it should cut short.
    static bool pending() {
        sigset_t waiting{};
        sigpending(&waiting);
        return sigismember(&waiting, SIGINT) == 1 || sigismember(&waiting, SIGTERM) == 1;
    }

private:
    sigset_t signals_{};
};

}  // namespace tickline
