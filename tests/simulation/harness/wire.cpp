#include "tests/simulation/harness/wire.hpp"

namespace tickline::simulation {

void Wire::push(Bytes datagram, Time now, std::uint64_t label) {
    if (now < faults.cut_until || (faults.drop && faults.drop(datagram))) return;
    if (faults.bytes_per_second != 0) {
        const Duration airtime = Duration{std::chrono::seconds{std::ssize(datagram)}};
        now = busy_until_ = std::max(now, busy_until_) + (airtime / faults.bytes_per_second);
    }
    line_.set(faults.impairment);
    if (happens(faults.duplication)) {
        line_.push(datagram, now + std::chrono::milliseconds{random_.below(200)}, label);
    }
    if (!happens(faults.corruption)) {
        line_.push(datagram, now, label);
        return;
    }
    std::vector<std::uint8_t> damaged(datagram.begin(), datagram.end());
    const std::uint32_t at = random_.below(static_cast<std::uint32_t>(damaged.size()));
    if (happens(0.25)) {
        damaged.resize(at);
    } else {
        damaged[at] ^= static_cast<std::uint8_t>(1U << random_.below(8));
    }
    line_.push(damaged, now, label);
}

}  // namespace tickline::simulation
