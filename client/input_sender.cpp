#include "client/input_sender.hpp"

#include <algorithm>

namespace tickline {
namespace {

constexpr std::size_t max_runs = 32;
constexpr Duration surely_kept_lead = std::chrono::milliseconds{250};
constexpr Duration max_silence = std::chrono::milliseconds{250};
constexpr Tick max_ticks_without_news = max_ticks_ahead + ticks_per_second;

}  // namespace

void InputSender::on_snapshot(Tick tick, const InputReport& report, Time now) {
    // The reports steer the clock. It starts afresh when it is too far out to earn any.
    if (snapshot_tick_ < 0 || clock_.due().time_of(tick) > now ||
        tick - news_tick_ > max_ticks_without_news) {
        clock_.start(tick, stats_.round_trip, now);
        latest_round_trip_ = stats_.round_trip;
        news_tick_ = tick;
    }
    if (snapshot_tick_ >= 0) snapshot_gap_ = duration_of(tick - snapshot_tick_);
    snapshot_tick_ = tick;
    if (first_tick_ < 0) return;

    if (tick >= first_tick_) ++(report.on_time ? stats_.inputs_on_time : stats_.inputs_late);
    if (log_.find(tick) != nullptr) clock_.note_outcome(report.on_time);

    const InputLog::Entry* reported = log_.find(report.newest_tick);
    if (reported != nullptr && reported->tick > received_tick_) {
        received_tick_ = reported->tick;
        if (report.lead < surely_kept_lead) kept_tick_ = received_tick_;
        news_tick_ = tick;
        clock_.note_arrival(reported->tick, reported->sent, report.lead, now,
                            clock_.due().tick_at(now) > last_playable_tick());
        const Duration at_server = report.lead + duration_of(tick - reported->tick);
        sample_round_trip(now - reported->sent - at_server);
    }
    if (observer_ != nullptr) sample_latency(std::min(tick, received_tick_), now);
}

void InputSender::sample_round_trip(Duration sample) {
    // A client that has slept reads old snapshots, which say nothing of the link.
    Duration& smoothed = stats_.round_trip;
    smoothed += (std::clamp(sample, Duration{}, smoothed + duration_of(6)) - smoothed) / 16;
    latest_round_trip_ = std::clamp(sample, Duration{}, latest_round_trip_ + tick_duration);
}

void InputSender::sample_latency(Tick included, Time now) {
    sampled_tick_ = std::max(sampled_tick_, included - InputLog::capacity);
    while (sampled_tick_ < included) {
        if (const auto* entry = log_.find(++sampled_tick_)) {
            observer_->on_input_latency(now - entry->due);
        }
    }
}

// If the silence is the server standing still, the player will have to wait for it to play all that
// was sent meanwhile.
Tick InputSender::last_playable_tick() const {
    const Duration usual = latest_round_trip_ + clock_.lead() + snapshot_gap_;
    return snapshot_tick_ + std::min((usual + max_silence) / tick_duration, max_ticks_ahead);
}

bool InputSender::stamp(const std::function<Input(Tick)>& source, float loss, Time now) {
    if (snapshot_tick_ < 0) return false;
    clock_.advance(loss, now);
    stats_.input_lead = clock_.lead();

    const Tick last = std::min(clock_.due().tick_at(now), last_playable_tick());
    if (last <= log_.newest()) return false;
    if (first_tick_ < 0) first_tick_ = last;
    // Ticks that the server has already stepped are skipped, but for the newest: even a late input
    // earns a report.
    const Tick useful = std::min(snapshot_tick_ + 1, last);
    for (Tick tick = std::max({log_.newest() + 1, first_tick_, useful}); tick <= last; ++tick) {
        log_.add({tick, layout_.limit(source(tick)), clock_.due().time_of(tick), now});
    }
    return true;
}

Time InputSender::next_due() const {
    if (snapshot_tick_ < 0 || log_.newest() >= last_playable_tick()) return never;
    return clock_.due().time_of(std::max(log_.newest() + 1, snapshot_tick_));
}

void InputSender::write(InputMessage& message) const {
    std::vector<InputMessage::Run>& runs = message.runs;
    runs.clear();
    message.newest_tick = std::max(log_.newest(), Tick{0});
    message.axes = layout_.axes.size();
    const Tick oldest = std::min(std::max(snapshot_tick_, kept_tick_) + 1, log_.newest());
    for (Tick tick = log_.newest(); tick >= oldest; --tick) {
        const InputLog::Entry* entry = log_.find(tick);
        if (entry == nullptr) break;
        if (!runs.empty() && runs.back().input == entry->input) {
            ++runs.back().ticks;
        } else if (runs.size() < max_runs) {
            runs.push_back({.input = entry->input});
        } else {
            break;
        }
    }
}

float InputSender::share_after(Tick tick, Time now) const {
    if (snapshot_tick_ < 0) return 0;
    return static_cast<float>(std::clamp(clock_.due().ticks_since(tick, now), 0.0, 1.0));
}

}  // namespace tickline
