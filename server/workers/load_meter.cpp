#include "server/workers/load_meter.hpp"

#include <ctime>

namespace tickline {
namespace {

// Short, because a rush of joins goes on unchecked until the load shows it.
constexpr Duration load_window = 15 * tick_duration;

Duration thread_cpu_time() {
    timespec used{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return std::chrono::seconds{used.tv_sec} + Duration{used.tv_nsec};
}

}  // namespace

Time LoadMeter::advance(Time now) {
    const std::uint64_t ticks_before = stats().room_ticks.get();
    const Time began = std::chrono::steady_clock::now();
    const Time deadline = service_.advance(now);
    if (stats().room_ticks.get() != ticks_before) {
        // Less a margin, so that the first slice's jitter does not count it in the tick before.
        if (now - tick_began_ > tick_duration * 15 / 16) {
            if (tick_work_ > Duration{}) tick_works_.observe(std::exchange(tick_work_, {}));
            tick_began_ = now;
        }
        tick_work_ += std::chrono::steady_clock::now() - began;
    }
    deadline_.store(deadline, std::memory_order_relaxed);
    if (deadline == never) {
        // With no room to wake the thread, nothing would ever take a verdict back.
        publish(0);
    } else if (now - load_measured_ >= load_window) {
        measure_load(now);
    }
    return deadline;
}

void LoadMeter::measure_load(Time now) {
    const Duration cpu = thread_cpu_time();
    const double load = std::chrono::duration<double>(cpu - cpu_measured_) / (now - load_measured_);
    publish(load);
    cpu_measured_ = cpu;
    load_measured_ = now;
}

void LoadMeter::publish(double load) {
    load_.share_of_core = load;
    load_.overloaded = load > max_load_;
    load_.forwardings = static_cast<std::int32_t>(service_.forwardings());
    service_.set_overloaded(load > max_load_);
}

}  // namespace tickline
