#pragma once

#include "server/art/art_sender.hpp"
#include "server/rooms/room_service.hpp"

namespace tickline {

inline constexpr double default_max_load = 0.9;

// A RoomService with the clocks that it may not read itself: how long its ticks take, and how much
// of a core its thread uses.
class LoadMeter final : public Service {
public:
    // It takes as many joins as fit in `max_load`, a share of one core. See
    // WorkerPool::handshake_ns.
    LoadMeter(RoomServiceSettings settings, RoomDependencies services, double max_load,
              RoomPlacement::ThreadLoad& load, const Counter& handshake_ns,
              std::shared_ptr<const ArtLibrary> art = {})
        : service_(std::move(settings), std::move(services)),
          art_(std::move(art)),
          max_load_(max_load),
          load_(load),
          handshake_ns_(handshake_ns) {}

    void on_open(Link& link, Bytes join, Time now) override { service_.on_open(link, join, now); }
    void on_reliable(Link& link, Bytes message, Time now) override {
        if (!art_.answer(link, message, now)) service_.on_reliable(link, message, now);
    }
    void on_unreliable(Link& link, Bytes message, Time now) override {
        service_.on_unreliable(link, message, now);
    }
    void on_lost(Link& link, Time now) override { service_.on_lost(link, now); }
    void prepare_to_receive(const Link& link, std::size_t ahead) override {
        service_.prepare_to_receive(link, ahead);
    }
    void stop(Time now) override { service_.stop(now); }
    Time advance(Time now) override;

    RoomService& service() { return service_; }

    // Any thread may read these.
    [[nodiscard]] const RoomStats& stats() const { return service_.stats(); }
    // The time spent on all of the thread's rooms in one 60th of a second.
    [[nodiscard]] const DurationHistogram& tick_work() const { return tick_works_; }
    [[nodiscard]] double load() const { return load_.share_of_core; }
    // False once the rooms have waited a second for their tick. A thread without rooms is healthy.
    [[nodiscard]] bool ticking(Time now) const {
        return now - std::chrono::seconds{1} < deadline_.load(std::memory_order_relaxed);
    }

private:
    struct Window {
        Time began;
        Time counted;  // Into client_seconds.
        double client_seconds = 0;
        Duration cpu;  // These three as it began.
        Duration handshake_cpu;
        std::uint64_t skipped_ticks = 0;
    };

    [[nodiscard]] Window window_from(Time now) const;
    void measure_load(Time now);
    void publish(double load, std::optional<std::size_t> joins, Time now);

    RoomService service_;
    ArtSender art_;
    double max_load_;
    RoomPlacement::ThreadLoad& load_;
    const Counter& handshake_ns_;
    DurationHistogram tick_works_;
    Time tick_began_{};
    Duration tick_work_{};
    std::optional<Window> window_;  // While there are rooms.
    std::atomic<Time> deadline_{never};
};

}  // namespace tickline
