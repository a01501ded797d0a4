#include "protocol/snapshot/halves.hpp"

#include "protocol/snapshot/frame.hpp"

namespace tickline::snapshot {
namespace {

constexpr unsigned half_tick_mask = (1U << 14) - 1;

bool is_shortly_before(unsigned tick, unsigned later) {
    return ((later - tick - 1) & half_tick_mask) < max_age;
}

}  // namespace

MessagesSent send_in_halves(Link& link, Bytes delta, Tick tick) {
    if (delta.size() <= max_unreliable_bytes) {
        link.send_unreliable(delta);
        return {1, delta.size()};
    }
    const std::array halves{delta.first(delta.size() / 2), delta.subspan(delta.size() / 2)};
    std::array<std::uint8_t, max_unreliable_bytes> message;  // NOLINT(*-member-init)
    for (unsigned index = 0; index < halves.size(); ++index) {
        const unsigned label = 1 | (index << 1) | (static_cast<unsigned>(tick) << 2);
        message[0] = delta[0];
        message[1] = static_cast<std::uint8_t>(label);
        message[2] = static_cast<std::uint8_t>(label >> 8);
        std::ranges::copy(halves[index], message.begin() + half_header_bytes);
        link.send_unreliable(Bytes{message}.first(half_header_bytes + halves[index].size()));
    }
    return {2, delta.size() + (2 * half_header_bytes)};
}

HalfJoiner::Progress HalfJoiner::add(Bytes half, Tick newest) {
    const unsigned label = half[1] | (unsigned{half[2]} << 8);
    const unsigned tick = label >> 2;
    const bool second = (label & 2) != 0;
    const Bytes bytes = half.subspan(half_header_bytes);
    if (newest >= 0 && is_shortly_before(tick, static_cast<unsigned>(newest + 1))) {
        return Progress::stale;
    }
    if (waiting_ && tick == tick_) {
        if (second == has_second_) return Progress::stale;
        bytes_.insert(second ? bytes_.end() : bytes_.begin(), bytes.begin(), bytes.end());
        waiting_ = false;
        return Progress::complete;
    }
    if (waiting_ && is_shortly_before(tick, tick_)) return Progress::stale;
    bytes_.assign(bytes.begin(), bytes.end());
    tick_ = tick;
    has_second_ = second;
    waiting_ = true;
    return Progress::partial;
}

}  // namespace tickline::snapshot
