#include "client/impairment.hpp"

#include <algorithm>
#include <tuple>

namespace tickline {
namespace {

bool due_later(const DelayLine::Datagram& a, const DelayLine::Datagram& b) {
    return std::tie(a.due, a.order) > std::tie(b.due, b.order);
}

}  // namespace

// Seeds are often consecutive, and xorshift would start them all on small numbers.
DelayLine::DelayLine(const Impairment& impairment)
    : impairment_(impairment), random_(impairment.seed * 0x9E3779B1U) {}

void DelayLine::push(Bytes datagram, Time now, std::uint64_t label) {
    const bool lost = random_.next() < impairment_.loss * 0x1p32;
    if (lost || heap_.size() >= max_datagrams) return;

    const Duration shortest = std::max(Duration{}, (impairment_.latency - impairment_.jitter) / 2);
    const auto extra = std::chrono::round<Duration>(impairment_.jitter * double{random_.unit()});
    Datagram& added = heap_.emplace_back(Datagram{now + shortest + extra, pushed_++, label, {}});
    if (!spare_.empty()) {
        added.bytes = std::move(spare_.back());
        spare_.pop_back();
    }
    added.bytes.assign(datagram.begin(), datagram.end());
    std::ranges::push_heap(heap_, due_later);
}

const DelayLine::Datagram* DelayLine::pop(Time now) {
    if (heap_.empty() || heap_.front().due > now) return nullptr;
    std::ranges::pop_heap(heap_, due_later);
    spare_.push_back(std::move(popped_.bytes));
    popped_ = std::move(heap_.back());
    heap_.pop_back();
    return &popped_;
}

}  // namespace tickline
