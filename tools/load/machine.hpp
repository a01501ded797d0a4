#pragma once

// What the load tester asks of the operating system.

#include <atomic>
#include <cstdint>
#include <string>

#include "base/time.hpp"

namespace tickline::load {

struct Machine {
    std::string host;
    std::string system;
    std::string cpu;
    std::uint64_t cores = 0;
    std::uint64_t memory_mib = 0;
    std::string build;

    bool operator==(const Machine&) const = default;
};

// A thread's CPU time, with the time in which it was used. The thread reads both at once: set
// against anybody else's clock, a long round would count as more than a core.
struct CpuUse {
    Duration busy{};
    Duration elapsed{};

    CpuUse& operator+=(const CpuUse& other);
    [[nodiscard]] double percent() const;
};

class CpuMeter {
public:
    // The calling thread's use since its last call. The first call only starts the meter.
    CpuUse take();

private:
    Duration busy_{};
    Time read_at_{};
};

Machine this_machine();
double unix_seconds();

// Raises the limit on open files as far as is allowed, and returns how many sockets then fit.
std::int64_t raise_socket_limit();

// The width of the terminal on stderr, or 0 if there is none that can be redrawn.
int terminal_columns();

// While one exists, SIGINT and SIGTERM only set a flag, so that the test can still report.
class StopFlag {
public:
    StopFlag();
    StopFlag(const StopFlag&) = delete;
    StopFlag& operator=(const StopFlag&) = delete;
    ~StopFlag();

    static const std::atomic<bool>& flag();

private:
    void (*earlier_interrupt_)(int);
    void (*earlier_terminate_)(int);
};

}  // namespace tickline::load
