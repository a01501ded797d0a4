#include "protocol/snapshot/pacer.hpp"

#include <algorithm>

namespace tickline::snapshot {
namespace {

using namespace std::chrono_literals;

constexpr std::int32_t min_rate = 1000;
constexpr std::size_t channel_overhead_bytes = 24;
// The least delay of several acknowledgements is free of jitter and of the client's frame rate.
constexpr Duration review_period = 200ms;
constexpr std::uint32_t samples_per_review = 4;
constexpr Duration tolerated_queue = 70ms;
constexpr Duration clear_change = 20ms;

}  // namespace

Pacer::Pacer(std::uint32_t max_bytes_per_second) {
    if (max_bytes_per_second == 0) return;
    budget_ = rate_ = static_cast<std::int32_t>(
        std::clamp<std::uint32_t>(max_bytes_per_second, min_rate, unlimited));
}

bool Pacer::may_send(std::int32_t cap) {
    const std::int32_t rate = std::min(rate_, cap);
    credit_ = std::min(credit_ + rate, 2 * rate);
    return credit_ > 0;
}

void Pacer::on_sent(Tick tick, std::size_t bytes, std::size_t messages) {
    const auto size = static_cast<std::int32_t>(bytes + (messages * channel_overhead_bytes));
    credit_ -= size * ticks_per_second;
    mean_bytes_ = mean_bytes_ == 0 ? size : ((3 * mean_bytes_) + size + 2) / 4;
    last_sent_ = tick;
}

void Pacer::on_acknowledged(Tick tick, unsigned delivered, Duration delay, Time now) {
    if (since_ == never) {
        since_ = now;
        path_delay_ = delay;
        return;
    }
    least_delay_ = std::min(least_delay_, delay);
    delivered_ += delivered;
    if (++samples_ < samples_per_review || now - since_ < review_period) return;
    review(least_delay_, now - since_, tick);
    last_delay_ = least_delay_;
    since_ = now;
    least_delay_ = Duration::max();
    samples_ = delivered_ = 0;
}

void Pacer::review(Duration delay, Duration elapsed, Tick acknowledged) {
    if (delay < path_delay_) path_delay_ = (path_delay_ + delay) / 2;
    const Duration queue = delay - path_delay_;
    if (slowed_at_ < 0) {
        if (queue > tolerated_queue) {
            rate_before_ = rate_;
            slow_down(elapsed);
        } else {
            // Gently near the rate that failed, then ever faster.
            reviews_ = std::min(reviews_ + 1, 32);
            rate_ = std::min(budget_, rate_ + (rate_ * reviews_ / 128));
        }
    } else if (queue <= tolerated_queue / 2) {
        slowed_at_ = -1;
        reviews_ = 0;
    } else if (acknowledged <= slowed_at_ || delay < last_delay_ - clear_change) {
        reviews_ = 0;
    } else if (++reviews_ >= 2 && delay > last_delay_ + clear_change) {
        slow_down(elapsed);
    } else if (reviews_ >= 3) {
        path_delay_ = delay;
        rate_ = rate_before_;
        slowed_at_ = -1;
    }
}

void Pacer::slow_down(Duration elapsed) {
    const std::int64_t delivery_rate =
        std::int64_t{delivered_} * mean_bytes_ * 1000 / (elapsed / 1ms);
    rate_ = static_cast<std::int32_t>(std::clamp<std::int64_t>(delivery_rate * 5 / 8, min_rate,
                                                               std::max(min_rate, rate_ * 5 / 8)));
    slowed_at_ = last_sent_;
    reviews_ = 0;
}

}  // namespace tickline::snapshot
