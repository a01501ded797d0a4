#include "tools/load/machine.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <ctime>
#include <fstream>
#include <thread>
#include <utility>

namespace tickline::load {
namespace {

std::atomic<bool> stop_signalled = false;

void note_stop_signal(int /*signal*/) {
    stop_signalled = true;
}

std::string cpu_model(const std::string& fallback) {
    std::ifstream info{"/proc/cpuinfo"};
    for (std::string line; std::getline(info, line);) {
        const std::size_t colon = line.find(": ");
        if (line.starts_with("model name") && colon < line.size()) return line.substr(colon + 2);
    }
    return fallback;
}

}  // namespace

Machine this_machine() {
    utsname name{};
    uname(&name);
    const auto memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    return {.host = name.nodename,
            .system = fmt::format("{} {} {}", +name.sysname, +name.release, +name.machine),
            .cpu = cpu_model(name.machine),
            .cores = std::thread::hardware_concurrency(),
            .memory_mib = memory >> 20,
            .build = TICKLINE_BUILD};
}

CpuUse& CpuUse::operator+=(const CpuUse& other) {
    busy += other.busy;
    elapsed += other.elapsed;
    return *this;
}

double CpuUse::percent() const {
    // The two clocks are read a moment apart.
    return elapsed > Duration{} ? 100.0 * std::min(busy, elapsed) / elapsed : 0;
}

CpuUse CpuMeter::take() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    const Duration busy = std::chrono::seconds{time.tv_sec} + Duration{time.tv_nsec};
    const Time now = Time::clock::now();
    return {busy - std::exchange(busy_, busy), now - std::exchange(read_at_, now)};
}

double unix_seconds() {
    const auto now = std::chrono::system_clock::now();
    return std::chrono::duration<double>(now.time_since_epoch()).count();
}

std::int64_t raise_socket_limit() {
    constexpr rlim_t enough = 1 << 20;
    constexpr std::int64_t other_files = 32;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{.rlim_cur = std::min(limit.rlim_max, enough), .rlim_max = limit.rlim_max};
    if (raised.rlim_cur > limit.rlim_cur && setrlimit(RLIMIT_NOFILE, &raised) == 0) limit = raised;
    return static_cast<std::int64_t>(std::min(limit.rlim_cur, enough)) - other_files;
}

int terminal_columns() {
    const char* terminal = std::getenv("TERM");
    if (isatty(STDERR_FILENO) == 0 || terminal == nullptr || std::string_view{terminal} == "dumb") {
        return 0;
    }
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

StopFlag::StopFlag()
    : earlier_interrupt_(std::signal(SIGINT, note_stop_signal)),
      earlier_terminate_(std::signal(SIGTERM, note_stop_signal)) {}

StopFlag::~StopFlag() {
    std::signal(SIGINT, earlier_interrupt_);
    std::signal(SIGTERM, earlier_terminate_);
    stop_signalled = false;
}

const std::atomic<bool>& StopFlag::flag() {
    return stop_signalled;
}

}  // namespace tickline::load
