#include "tests/bench/peers/peer.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <system_error>
#include <thread>
#include <vector>

namespace tickline::bench {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr int ticks_per_second = 60;
constexpr double join_patience_seconds = 20;

volatile std::sig_atomic_t report_wanted = 0;

// Absolute deadlines, and a record of how late each was met.
class Pace {
public:
    int await_slice() {
        const Seconds offset{static_cast<double>(++slices_) / (ticks_per_second * slices_per_tick)};
        const auto due = start_ + std::chrono::duration_cast<Clock::duration>(offset);
        std::this_thread::sleep_until(due);
        lateness_ms_.push_back(1000 * Seconds{Clock::now() - due}.count());
        return static_cast<int>(slices_ % slices_per_tick);
    }

    // Of the slices since the last call.
    double take_p99_lateness_ms() {
        std::ranges::sort(lateness_ms_);
        const double p99 = lateness_ms_.empty() ? 0 : lateness_ms_[lateness_ms_.size() * 99 / 100];
        lateness_ms_.clear();
        return p99;
    }

private:
    Clock::time_point start_ = Clock::now();
    std::int64_t slices_ = 0;
    std::vector<double> lateness_ms_;
};

}  // namespace

void require(bool ok, const char* what) {
    if (!ok) throw std::system_error(errno, std::generic_category(), what);
}

void serve(in_addr host, std::uint16_t port, const std::function<void(int)>& step) {
    std::signal(SIGUSR2, [](int) { report_wanted = 1; });
    fmt::print("Listening on {}:{}\n", inet_ntoa(host), port);
    std::fflush(stdout);
    for (Pace pace;;) {
        step(pace.await_slice());
        if (report_wanted == 0) continue;
        report_wanted = 0;
        fmt::print("{{\"tick_lateness_ms\": {{\"p99\": {}}}}}\n", pace.take_p99_lateness_ms());
        std::fflush(stdout);
    }
}

void generate(const Load& load, const std::function<void(int, Received&)>& step) {
    Pace pace;
    Received received;
    const auto play = [&](double seconds, const auto& is_over) {
        const auto began = Clock::now();
        while (Seconds{Clock::now() - began}.count() < seconds && !is_over()) {
            step(pace.await_slice(), received);
        }
        return Seconds{Clock::now() - began}.count();
    };
    play(join_patience_seconds, [&] { return received.clients == load.clients; });
    play(load.warmup_seconds, [] { return false; });

    fmt::print(stderr, "measuring for {} s\n", load.seconds);
    received = {.clients = received.clients};
    pace.take_p99_lateness_ms();
    const std::clock_t cpu_before = std::clock();
    const double seconds = play(load.seconds, [] { return false; });
    const double cpu_seconds = static_cast<double>(std::clock() - cpu_before) / CLOCKS_PER_SEC;

    const auto snapshots = static_cast<double>(received.snapshots);
    fmt::print(
        R"({{"clients_connected": {}, "snapshots_received_ratio": {}, "snapshot_bytes_mean": {}, )"
        R"("generator": {{"cpu_percent": {}, "lateness_ms": {{"p99": {}}}}}}})"
        "\n",
        received.clients, std::min(1.0, snapshots / (seconds * ticks_per_second * load.clients)),
        static_cast<double>(received.bytes) / std::max(snapshots, 1.0), 100 * cpu_seconds / seconds,
        pace.take_p99_lateness_ms());
}

}  // namespace tickline::bench
