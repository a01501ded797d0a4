#include "protocol/snapshot/pacer.hpp"

#include <algorithm>

namespace tickline::snapshot {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t min_budget = 1000;
// Any slower, and a client would take the wait between two snapshots for an outage.
constexpr std::int32_t min_rate = 1000;
constexpr std::int32_t sizes_in_mean = 8;
constexpr std::size_t channel_overhead_bytes = 24;
// The least delay of several acknowledgements is free of jitter and of the client's frame rate.
constexpr Duration review_period = 200ms;
constexpr std::uint32_t samples_per_review = 4;
constexpr Duration tolerated_queue = 70ms;
constexpr Duration long_queue = 250ms;
constexpr Duration deep_queue = 1s;
constexpr Duration clear_change = 20ms;

std::int32_t size_on_wire(std::size_t bytes, std::size_t messages) {
    return static_cast<std::int32_t>(bytes + (messages * channel_overhead_bytes));
}

std::int32_t draining_rate(std::int32_t capacity, Duration queue) {
    // What waits in a deep queue keeps the client supplied.
    if (queue > deep_queue) return std::max(min_rate / 2, capacity / 8);
    return std::max(min_rate, queue > long_queue ? capacity / 4 : capacity * 5 / 8);
}

}  // namespace

Pacer::Pacer(std::uint32_t max_bytes_per_second) {
    if (max_bytes_per_second == 0) return;
    budget_ = rate_ = static_cast<std::int32_t>(
        std::clamp<std::uint32_t>(max_bytes_per_second, min_budget, unlimited));
}

bool Pacer::may_send(std::int32_t cap) {
    const std::int32_t rate = std::min(rate_, cap);
    credit_ = std::min(credit_ + rate, 2 * rate);
    return credit_ > 0;
}

void Pacer::charge(std::size_t bytes, std::size_t messages) {
    const std::int32_t size = size_on_wire(bytes, messages);
    credit_ -= size * ticks_per_second;
    mean_bytes_ += (size + (sizes_in_mean / 2)) / sizes_in_mean;
}

void Pacer::on_sent(Tick tick, std::size_t bytes, std::size_t messages) {
    if (last_sent_ < 0) mean_bytes_ = size_on_wire(bytes, messages);
    mean_bytes_ -= (mean_bytes_ + (sizes_in_mean / 2)) / sizes_in_mean;
    charge(bytes, messages);
    last_sent_ = tick;
}

void Pacer::on_acknowledged(Tick tick, unsigned delivered, Duration delay, Time now) {
    if (since_ == never) {
        since_ = now;
        path_delay_ = delay;
        // What was sent while the link was unknown has arrived, and is owed only to a budget.
        if (budget_ == unlimited) credit_ = 0;
        return;
    }
    least_delay_ = std::min(least_delay_, delay);
    delivered_ += delivered;
    const std::uint32_t needed = is_overdue(least_delay_) ? 2 : samples_per_review;
    if (++samples_ < needed || now - since_ < review_period) return;
    review(least_delay_, now - since_, tick);
    last_delay_ = least_delay_;
    since_ = now;
    least_delay_ = Duration::max();
    samples_ = delivered_ = 0;
}

bool Pacer::is_overdue(Duration age) const {
    return age - path_delay_ > long_queue;
}

void Pacer::review(Duration delay, Duration elapsed, Tick acknowledged) {
    if (delay < path_delay_) path_delay_ = (path_delay_ + delay) / 2;
    // On a narrow link a snapshot takes a while to pass, even with none ahead of it.
    const Duration passage =
        capacity_ == 0 ? Duration{} : Duration{1s} * mean_bytes_ / std::max(capacity_, rate_);
    const Duration queue = delay - path_delay_ - passage;
    if (slowed_at_ < 0) {
        if (queue > tolerated_queue) {
            rate_before_ = rate_;
            slow_down(elapsed);
        } else {
            // At a low rate reviews are rare, so each counts for all the periods that it covers.
            for (auto periods = std::min<std::int64_t>(elapsed / review_period, 8); periods > 0;
                 --periods) {
                speed_up(queue > tolerated_queue / 2 && delay > last_delay_);
            }
        }
    } else if (queue <= tolerated_queue / 2) {
        resume(capacity_ * 7 / 8);
    } else if (acknowledged <= slowed_at_) {
        capacity_ = std::max(capacity_, delivery_rate(elapsed));
    } else if (delay < last_delay_ - clear_change) {
        reviews_ = 0;
    } else if (++reviews_ >= 2 && delay > last_delay_ + clear_change) {
        slow_down(elapsed);
    } else if (reviews_ >= 3) {
        path_delay_ = delay;
        // Not all the way back, in case it is a queue after all that drains too slowly to see.
        resume(queue > tolerated_queue ? std::min(rate_before_, capacity_ * 2) : capacity_ * 7 / 8);
    }
    if (slowed_at_ >= 0) rate_ = draining_rate(capacity_, queue);
}

void Pacer::resume(std::int32_t rate) {
    rate_ = std::max(min_rate, rate);
    slowed_at_ = -1;
    reviews_ = 0;
}

// Gently near the rate that failed, then ever faster.
void Pacer::speed_up(bool warily) {
    reviews_ = warily ? 1 : std::min(reviews_ + 1, 64);
    rate_ = std::min(budget_, rate_ + (rate_ * reviews_ / 256));
}

void Pacer::slow_down(Duration elapsed) {
    queued_bytes_ = mean_bytes_;
    capacity_ = delivery_rate(elapsed);
    slowed_at_ = last_sent_;
    reviews_ = 0;
}

std::int32_t Pacer::delivery_rate(Duration elapsed) const {
    const std::int64_t rate = std::int64_t{delivered_} * queued_bytes_ * 1000 / (elapsed / 1ms);
    return static_cast<std::int32_t>(std::min<std::int64_t>(rate, rate_before_));
}

}  // namespace tickline::snapshot
