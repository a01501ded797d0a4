#include "protocol/snapshot/source.hpp"

#include <limits>
#include <utility>

namespace tickline {

void SnapshotSource::record(Tick tick, const Scene& scene, std::span<const Cue> cues) {
    history_.record(tick, scene, cues);
    last_census_ = std::exchange(census_, {});
    store_.clear();
    if (catalogue_ == nullptr) return;
    constexpr Tick max_idle_ticks = Tick{5} * ticks_per_second;
    if (tick - catalogue_used_ > max_idle_ticks) {
        catalogue_.reset();
    } else {
        catalogue_->update();
    }
}

void SnapshotSource::reset() {
    history_.clear();
    whole_deltas_ = {};
    catalogue_.reset();
}

unsigned SnapshotSource::shared_age(unsigned age, std::uint64_t usable) {
    constexpr unsigned max_extra_ticks = 2;
    constexpr unsigned min_share = 8;                           // One client in so many.
    constexpr std::size_t max_bits = max_unreliable_bytes * 7;  // Never at the cost of a datagram.
    ++census_.clients[age];
    ++census_.total;
    for (unsigned older = std::min(age + max_extra_ticks, snapshot::max_age); older > age;
         --older) {
        const WholeDelta& delta = whole_deltas_[older];
        const unsigned clients = last_census_.clients[older];
        const bool common = clients > 1 && clients * min_share >= last_census_.total;
        if (common && ((usable >> older) & 1) != 0 && delta.entry.bits <= max_bits &&
            history_.age_of(history_.tick() - older) != 0) {
            return older;
        }
    }
    return age;
}

std::optional<snapshot::BitSpan> SnapshotSource::whole_delta(unsigned age, std::size_t limit_bits) {
    constexpr Tick ticks_between_tries = 30;
    WholeDelta& delta = whole_deltas_[age];
    if (delta.tick != history_.tick()) {
        const bool far_too_long = delta.entry.bits > limit_bits + (limit_bits / 8);
        if (far_too_long && history_.tick() - delta.tick < ticks_between_tries) return std::nullopt;
        delta.tick = history_.tick();
        delta.entry = store_.add([&](snapshot::BitWriter& out) {
            write_whole(out, history_.baseline(age), history_.newest(), history_.trails(), age);
        });
        if (delta.entry.bits > snapshot::max_delta_bits) {
            delta.entry.bits = std::numeric_limits<std::uint32_t>::max();  // Writing stopped early.
        }
    }
    if (delta.entry.bits > limit_bits) return std::nullopt;
    return store_[delta.entry];
}

snapshot::Catalogue& SnapshotSource::catalogue() {
    if (catalogue_ == nullptr) catalogue_ = std::make_unique<snapshot::Catalogue>(history_);
    catalogue_used_ = history_.tick();
    return *catalogue_;
}

snapshot::FullWriter& SnapshotSource::full_writer() {
    if (full_writer_ == nullptr) full_writer_ = std::make_unique<snapshot::FullWriter>();
    return *full_writer_;
}

}  // namespace tickline
