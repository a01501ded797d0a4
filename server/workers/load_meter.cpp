#include "server/workers/load_meter.hpp"

#include "server/workers/headroom.hpp"
#include "server/workers/thread_cpu_time.hpp"

namespace tickline {
namespace {

// Short, because joins past the headroom wait for the next.
constexpr Duration load_window = 15 * tick_duration;

}  // namespace

Time LoadMeter::advance(Time now) {
    // First, since the joins that it lets in may open rooms. And with no room to wake the thread,
    // nothing would ever take a verdict back.
    if (window_ && stats().rooms.get() == 0) {
        window_.reset();
        publish(0, std::nullopt, now);
    } else if (window_) {
        window_->client_seconds +=
            static_cast<double>(stats().clients.get()) *
            std::chrono::duration<double>(now - std::exchange(window_->counted, now)).count();
        if (now - window_->began >= load_window) measure_load(now);
    }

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
    if (!window_ && deadline != never) window_ = window_from(now);
    load_.overloaded.store(service_.overloaded(), std::memory_order_relaxed);
    load_.forwardings.store(static_cast<std::int32_t>(service_.forwardings()),
                            std::memory_order_relaxed);
    return window_ && deadline == never ? now : deadline;
}

LoadMeter::Window LoadMeter::window_from(Time now) const {
    return {.began = now,
            .counted = now,
            .cpu = thread_cpu_time(),
            .handshake_cpu = Duration{handshake_ns_.get()},
            .skipped_ticks = stats().skipped_ticks.get()};
}

void LoadMeter::measure_load(Time now) {
    const Window past = std::exchange(*window_, window_from(now));
    const std::chrono::duration<double> length = now - past.began;
    const LoadSample sample{
        .load = (window_->cpu - past.cpu) / length,
        .handshake_load = (window_->handshake_cpu - past.handshake_cpu) / length,
        .mean_clients = past.client_seconds / length.count(),
        .clients = static_cast<double>(stats().clients.get()),
        .behind = window_->skipped_ticks != past.skipped_ticks ||
                  now - tick_duration > deadline_.load(std::memory_order_relaxed)};
    publish(sample.load, headroom(sample, max_load_), now);
}

void LoadMeter::publish(double load, std::optional<std::size_t> joins, Time now) {
    load_.share_of_core = load;
    service_.set_headroom(joins, now);
}

}  // namespace tickline
