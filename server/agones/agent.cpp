#include "server/agones/agent.hpp"

#include <spdlog/spdlog.h>

namespace tickline::agones {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

Agent::Agent(Transport transport)
    : transport_(std::move(transport)),
      watcher_([this](const std::stop_token& stop) { watch(stop); }) {}

std::optional<GameServer> Agent::view() const {
    const std::scoped_lock lock(mutex_);
    return lifecycle_.view();
}

void Agent::start(Duties duties) {
    duties_ = std::move(duties);
    reporter_ = std::jthread([this](const std::stop_token& stop) { report(stop); });
}

void Agent::watch(const std::stop_token& stop) {
    for (; !stop.stop_requested(); pause(stop, 250ms)) {
        bool heard = false;
        const auto on_line = [&](std::string_view line) {
            const std::optional<GameServer> server = read_watch_line(line);
            if (!server) return;
            heard = true;
            const std::scoped_lock lock(mutex_);
            const std::string before = lifecycle_.view().value_or(GameServer{}).state;
            lifecycle_.see(*server, Clock::now());
            const std::string after = lifecycle_.view().value_or(GameServer{}).state;
            if (after != before) spdlog::info("Agones: the server is {}", after);
        };
        try {
            transport_.watch(on_line, stop);
        } catch (const std::exception& error) {
            if (!heard && !stop.stop_requested()) complain(error);
        }
    }
}

void Agent::report(const std::stop_token& stop) {
    std::jthread drainer;  // Moving rooms takes time, and the pings have to go on.
    for (; !stop.stop_requested(); pause(stop, 100ms)) {
        std::unique_lock lock(mutex_);
        const LocalState local = duties_.state();
        const std::vector<Request> requests = lifecycle_.advance(local, Clock::now());
        const bool should_drain = lifecycle_.should_drain();
        lock.unlock();
        if (should_drain && !local.draining && !drainer.joinable()) {
            spdlog::info("Agones: the server is outdated");
            drainer = std::jthread(duties_.drain);
        }
        for (const Request& request : requests) {
            try {
                send(request, stop);
            } catch (const std::exception& error) {
                if (stop.stop_requested()) return;
                complain(error);
                const std::scoped_lock failure_lock(mutex_);
                lifecycle_.failed(request, Clock::now());
            }
        }
    }
}

void Agent::send(const Request& request, const std::stop_token& stop) {
    const Time asked = Clock::now();
    const std::string answer = transport_.send(request, stop);
    if (request != describe()) return;
    if (const std::optional<GameServer> server = read_description(answer)) {
        const std::scoped_lock lock(mutex_);
        lifecycle_.see_answer(*server, asked, Clock::now());
    }
}

void Agent::pause(const std::stop_token& stop, Duration time) {
    std::unique_lock lock(mutex_);
    stopping_.wait_for(lock, stop, time, [] { return false; });
}

void Agent::complain(const std::exception& error) {
    const std::scoped_lock lock(mutex_);
    if (Clock::now() < next_complaint_) return;
    next_complaint_ = Clock::now() + 10s;
    spdlog::warn("Agones: {}; trying again", error.what());
}

}  // namespace tickline::agones
